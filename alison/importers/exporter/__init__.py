"""DiscordChatExporter's four formats."""
