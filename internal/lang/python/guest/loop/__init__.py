"""asyncio's event loop, tasks and futures, under the scheduler."""
