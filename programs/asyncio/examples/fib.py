"""Two ways to add up Fibonacci numbers: one child at a time, or both at once."""

import asyncio


async def fib1(n=3):
    if n < 2:
        return 1
    first = await asyncio.create_task(fib1(n - 1))
    second = await asyncio.create_task(fib1(n - 2))
    return first + second


async def fib2(n=3):
    if n < 2:
        return 1
    first = asyncio.create_task(fib2(n - 1))
    second = asyncio.create_task(fib2(n - 2))
    return await first + await second


if __name__ == "__main__":
    asyncio.run(fib2())
