import asyncio
import unittest


class Cases(unittest.IsolatedAsyncioTestCase):
    @classmethod
    def setUpClass(cls):
        cls.of_class = []

    async def asyncSetUp(self):
        self.seen = []

    async def note(self, value):
        self.seen.append(value)

    async def test_fresh(self):
        self.assertEqual(self.of_class, [])
        self.of_class.append(1)
        await asyncio.gather(self.note(0), self.note(1))

    async def test_order(self):
        await asyncio.gather(self.note(0), self.note(1))
        self.assertEqual(self.seen, [0, 1])

    async def test_subtests(self):
        for value in 0, 1:
            with self.subTest(value):
                if value == 0:
                    self.skipTest("only this subtest")
                self.assertEqual(await asyncio.sleep(0, value), 0)

    @unittest.skip("not today")
    async def test_skipped(self):
        self.fail()

    @unittest.expectedFailure
    async def test_xfail(self):
        self.fail()
