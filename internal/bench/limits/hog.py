import asyncio


async def main(mb=300):
    held = b"x" * (mb * 1_000_000)
    await asyncio.sleep(0)
    del held
