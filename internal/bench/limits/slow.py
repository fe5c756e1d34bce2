import asyncio


async def w(i):
    for _ in range(3):
        sum(range(10_000_000))
        await asyncio.sleep(0)


async def main():
    await asyncio.gather(*(w(i) for i in range(4)))
