"""CLAIRE, the Continuous Learning Artificial Intelligence Response Engine: answers made from people's replies."""

from alison.engines.claire.blending import blend, wptt
from alison.engines.claire.matcher import Matcher
from alison.engines.claire.pool import Heard, Pool
from alison.engines.claire.query import keywords
from alison.engines.claire.replying import Reply, classic_reply, reply

__all__ = ["Heard", "Matcher", "Pool", "Reply", "blend", "classic_reply", "keywords", "reply", "wptt"]
