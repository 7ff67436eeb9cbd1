"""Writes one conversation in each format, for tests and benchmarks."""

import csv
import html
import io
import json
import textwrap
from datetime import datetime
from typing import NamedTuple

RULE = "=" * 62
NAME = "Pond - Text - general [20]"
ROLES = [{"id": str(10**17 + n), "name": f"Role number {n}", "color": "#2ECC71", "position": n} for n in range(22)]


class Row(NamedTuple):
    id: int
    author: str
    author_id: int
    time: datetime
    text: str
    reply_to: int | None = None
    bot: bool = False


def snowflake(time, number=0):
    return (int(time.timestamp() * 1000) - 1_420_070_400_000 << 22) + number


def jsonl(rows):
    for row in rows:
        entry = {"id": row.id, "channel": "general", "author": row.author, "time": row.time.isoformat()}
        yield json.dumps(entry | {"text": row.text, "reply_to": row.reply_to}) + "\n"


def json_message(row, roles=(), **more):
    author = {"id": str(row.author_id), "name": row.author, "discriminator": "0000", "nickname": row.author.title()}
    message = {
        "id": str(row.id),
        "type": "Reply" if row.reply_to else "Default",
        "timestamp": row.time.isoformat(),
        "timestampEdited": None,
        "isPinned": False,
        "content": row.text,
        "author": author | {"isBot": row.bot, "roles": roles, "avatarUrl": "https://example.org/a.png"},
        **{key: [] for key in ("attachments", "embeds", "stickers", "reactions", "mentions")},
    }
    if row.reply_to:
        message["reference"] = {"messageId": str(row.reply_to), "channelId": "20", "guildId": "10"}
    return message | more


def json_document(messages, guild=10, **channel):
    channel = {"id": "20", "type": "GuildTextChat", "categoryId": "19", "category": "Text", "name": "general"} | channel
    return {"guild": {"id": str(guild), "name": "Pond"}, "channel": channel, "messages": messages}


def dce_json(rows, roles=()):
    """With all of ROLES, a message takes the 4 kB that it does in a real export."""
    yield json.dumps(json_document([]), indent=2).removesuffix("]\n}")
    held = textwrap.indent(json.dumps(roles, indent=2), " " * 8).lstrip()
    for number, row in enumerate(rows):
        text = json.dumps(json_message(row, "ROLES"), separators=(",\n      ", ": "))[1:-1].replace('"ROLES"', held)
        yield f"{',' * bool(number)}\n    {{\n      {text}\n    }}"
    yield '\n  ],\n  "messageCount": 0\n}'


def _cells(cells, **dialect):
    csv.writer(line := io.StringIO(), lineterminator="\n", **dialect).writerow(cells)
    return line.getvalue()


def dce_csv(rows, header="AuthorID,Author,Date,Content,Attachments,Reactions", date="%Y-%m-%dT%H:%M:%S.0000000%z"):
    yield header + "\n"
    separator = ";" if ";" in header else ","
    for row in rows:
        known = {"authorid": row.author_id, "author": row.author, "date": row.time.strftime(date), "content": row.text}
        cells = [known.get(heading.lower(), "") for heading in header.split(separator)]
        yield _cells(cells, delimiter=separator, quoting=csv.QUOTE_ALL)


def dce_txt(rows, guild="Pond"):
    yield f"{RULE}\nGuild: {guild}\nChannel: Text / general\nTopic: soup\nand more soup\n{RULE}\n\n"
    for row in rows:
        yield f"[{row.time:%m/%d/%Y %I:%M %p}] {row.author}\n{row.text}\n\n{{Reactions}}\nfrogwave (2)\n\n\n"
    yield f"{RULE}\nExported 3 message(s)\n{RULE}\n"


def html_message(row, content=None, extra=""):
    reply = (
        "<div class=chatlog__reply><div class=chatlog__reply-author title=parent>Parent</div>"
        "<div class=chatlog__reply-content><span class=chatlog__reply-link "
        f"onclick=\"scrollToMessage(event,'{row.reply_to}')\">quoted parent</span></div></div>"
    )
    return (
        f"<div class=chatlog__message-group><div id=chatlog__message-container-{row.id} "
        f"class=chatlog__message-container data-message-id={row.id}><div class=chatlog__message>"
        "<div class=chatlog__message-aside><img class=chatlog__avatar src=https://example.org/a.png alt=Avatar></div>"
        f"<div class=chatlog__message-primary>{reply if row.reply_to else ''}<div class=chatlog__header>"
        f"<span class=chatlog__author title={row.author} data-user-id={row.author_id}>{row.author.title()}</span> "
        f"{'<span class=chatlog__author-tag>BOT</span>' * row.bot}"
        f'<span class=chatlog__timestamp title="{row.time:%A, %B %d, %Y %I:%M %p}"><a href=#top>then</a></span></div>'
        '<div class="chatlog__content chatlog__markdown"><span class=chatlog__markdown-preserve>'
        f"{html.escape(row.text) if content is None else content}</span> "
        f"<span class=chatlog__edited-timestamp>(edited)</span></div>{extra}</div></div></div></div>"
    )


def html_document(parts, guild="Pond"):
    yield (
        "<!DOCTYPE html><html lang=en><head><meta charset=utf-8><style>.chatlog__message{margin:0}</style>"
        "<script>function scrollToMessage(e,id){return 1<2}</script></head><body><div class=preamble>"
        f"<div class=preamble__entry>{guild}</div><div class=preamble__entry>Text / general</div></div>"
        "<div class=chatlog>"
    )
    yield from parts
    yield "</div><div class=postamble><div class=postamble__entry>Exported 3 message(s)</div></div>"


def dce_html(rows):
    return html_document(map(html_message, rows))


def old_dce_html(rows):
    def group(row):
        reply = f"""<div class="chatlog__reference"><span class="chatlog__reference-link"
            onclick="scrollToMessage(event, '{row.reply_to}')">quoted parent</span></div>"""
        return f"""<div class="chatlog__message-group"><div class="chatlog__messages">{reply if row.reply_to else ""}
            <span class="chatlog__author-name" title="{row.author}#1234" data-user-id="{row.author_id}">
                {row.author.title()}</span>{'<span class="chatlog__bot-tag">BOT</span>' * row.bot}
            <div class="chatlog__message " data-message-id="{row.id}">
                <div class="chatlog__content"><div class="markdown">{html.escape(row.text)}</div></div>
                <div class="chatlog__embed"><div class="markdown">an embed</div></div>
            </div></div></div>\n"""

    return html_document(map(group, rows))


def package_json(rows):
    yield "["
    for number, row in enumerate(rows):
        entry = {"ID": row.id, "Timestamp": f"{row.time:%Y-%m-%d %H:%M:%S}", "Contents": row.text, "Attachments": ""}
        yield ",\n" * bool(number) + json.dumps(entry)
    yield "]"


def package_csv(rows):
    yield "ID,Timestamp,Contents,Attachments\n"
    yield from (_cells([row.id, row.time, row.text, ""]) for row in rows)


def markov(rows):
    yield json.dumps([{"message": row.text} for row in rows], indent=2)


def text(rows):
    return (f"{row.text}\n" for row in rows)


def pairs(rows):
    return (row.text.replace("\t", " ") + "\t\n"[number % 2] for number, row in enumerate(rows))
