"""Reading the bot's answers."""


def answer(result):
    """The message that an interaction ended with."""
    return result.followups[-1] if result.followups else result.response


def text_of(message):
    """All the text of a message or an interaction's answer, embeds included."""
    message = answer(message) if hasattr(message, "followups") else message
    parts = [message.content]
    for embed in message.embeds:
        fields = [text for field in embed.fields for text in (field.name, field.value)]
        parts += [embed.title, embed.description, *fields, embed.footer.text]
    return "\n".join(filter(None, parts))
