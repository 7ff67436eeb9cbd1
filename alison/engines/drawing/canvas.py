"""The colours that all pictures share. Each has its own dark ground, so it reads in light and dark themes alike."""

import io

from PIL import Image

from alison.engines.drawing.lettering import Colour

GROUND = (22, 24, 38)
INK = (244, 244, 250)
FAINT = (166, 171, 196)
RULE = (54, 58, 82)
VIOLET, GOLD, MINT, CORAL = (150, 140, 255), (255, 200, 97), (94, 222, 170), (255, 128, 128)
ACCENTS = (VIOLET, GOLD, MINT, CORAL, (104, 196, 255), (255, 150, 210))


def blend(ground: Colour, colour: Colour, share: float) -> Colour:
    """The ground, with a share of the colour mixed in."""
    red, green, blue = (round(under + share * (over - under)) for under, over in zip(ground, colour, strict=True))
    return red, green, blue


def png(image: Image.Image) -> bytes:
    """The image as a file."""
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=2)
    return file.getvalue()
