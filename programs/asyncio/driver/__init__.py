"""The driver: runs an asyncio program one step at a time, as docs/protocol.md says."""
