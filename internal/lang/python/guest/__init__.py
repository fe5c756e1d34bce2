"""The driver: runs an asyncio program one step at a time, as docs/internals/drivers.md says."""
