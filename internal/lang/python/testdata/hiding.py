"""Two tasks leave a trace of who went first, each time in another kind of place.

A search that overlooks a place merges the two orders, and loses an outcome.
Each function here returns how to write a letter, and how to read what was written.
"""

import asyncio
import collections
import contextvars
import dataclasses
import datetime
import decimal
import enum
import functools
import gc
import hashlib
import io
import itertools
import logging
import os
import random
import re
import sys
import types
import warnings
import weakref

UNDERSTOOD, OPAQUE = [], []
last = None


def understood(place):
    UNDERSTOOD.append(place)


def opaque(place):
    OPAQUE.append(place)


def attribute(holder, name="last"):
    return functools.partial(setattr, holder, name), lambda: getattr(holder, name)


def held(wrap, unwrap):
    box = [None]
    return lambda letter: box.__setitem__(0, wrap(letter)), lambda: unwrap(box[0])


def advancing(iterator):
    return lambda letter: letter == "a" and went_first(iterator), lambda: next(iterator)


def went_first(iterator):
    if len(asyncio.all_tasks()) == 3:
        next(iterator)


def run(coroutine):
    try:
        return coroutine.send(None)
    except StopIteration as stop:
        return stop.value


@understood
def a_global():
    return attribute(sys.modules[__name__])


@understood
def class_attribute():
    return attribute(type("Holder", (), {}))


@understood
def slot():
    return attribute(type("Holder", (), {"__slots__": ("last",)})())


@understood
def function_attribute():
    return attribute(lambda: None)


@understood
def task_attribute():
    return attribute(asyncio.current_task())


@understood
def future_attribute():
    return attribute(asyncio.Future())


@understood
def loop_attribute():
    return attribute(asyncio.get_running_loop())


@understood
def namespace():
    return attribute(types.SimpleNamespace())


@understood
def dataclass():
    return attribute(dataclasses.make_dataclass("Holder", ["last"])(None))


@understood
def enum_member():
    return attribute(enum.Enum("Holder", "ONE").ONE)


@understood
def task_name():
    task = asyncio.current_task()
    return task.set_name, lambda: repr(task).split("'")[1]


@understood
def default_argument():
    def write(letter, seen=[]):
        seen.append(letter)

    return write, lambda: write.__defaults__


@understood
def aliasing():
    one, other = [], []
    return held(lambda letter: one if letter == "a" else other, lambda found: found is one)


@understood
def equal_numbers():
    return held({"a": 1, "b": True}.get, repr)


@understood
def dict_order():
    seen = {}
    return seen.setdefault, lambda: list(seen)


@understood
def ordered_dict():
    seen = collections.OrderedDict(a=0, b=0)
    return seen.move_to_end, lambda: list(seen)


@understood
def set_order():
    seen = set()
    return lambda letter: seen.add(8 * ord(letter)), lambda: list(seen)


@understood
def deque_bound():
    return held(lambda letter: collections.deque(maxlen=ord(letter)), lambda found: found.maxlen)


@understood
def default_factory():
    factories = {"a": int, "b": str}
    return held(lambda letter: collections.defaultdict(factories[letter]), lambda found: found[0])


@understood
def exception_arguments():
    return held(ValueError, str)


@understood
def exception_field():
    error = OSError()
    return attribute(error, "filename")


@understood
def exception_group():
    return held(lambda letter: ExceptionGroup("", [KeyError(letter)]), repr)


@understood
def subclass_of_str():
    return held(type("Text", (str,), {}), str)


@understood
def lambdas_on_one_line():
    return held(lambda letter: (lambda: 1) if letter == "a" else (lambda: 2), lambda f: f())


@understood
def bound_method():
    return held(lambda letter: letter.upper, lambda method: method())


@understood
def generator_local():
    def keep():
        letter = None
        while True:
            letter = (yield letter) or letter

    generator = keep()
    next(generator)
    return generator.send, lambda: next(generator)


@understood
def operand_stack():
    def keep():
        yield [(yield), (yield), (yield)]

    generator = keep()
    next(generator)
    return generator.send, lambda: next(generator)


@understood
def unset_local():
    def keep(is_first):
        if is_first:
            first = 1
        else:
            second = 1
        del is_first
        yield
        yield [*locals()]
        return first, second

    def started(letter):
        generator = keep(letter == "a")
        next(generator)
        return generator

    return held(started, next)


@understood
def unstarted_coroutine():
    return held(lambda letter: asyncio.sleep(0, letter), lambda c: run(c) or run(c))


@understood
def list_iterator():
    return advancing(iter([1, 2]))


@understood
def dict_iterator():
    return advancing(iter({1: 0, 2: 0}.items()))


@understood
def zipped():
    return advancing(enumerate(zip(range(2), "xy")))


@understood
def count():
    return advancing(itertools.count())


@understood
def cycle():
    return advancing(itertools.cycle("xy"))


@understood
def chain():
    return advancing(itertools.chain("x", "y"))


@understood
def ordered_dict_iterator():
    return advancing(iter(collections.OrderedDict(x=0, y=0)))


@understood
def set_of_classes():
    return held(lambda letter: {int, str if letter == "a" else bytes}, lambda found: str in found)


@understood
def an_id():
    ids = {"a": [], "b": []}
    return held(lambda letter: id(ids[letter]), lambda found: found == id(ids["a"]))


@understood
def what_looks_like_an_address():
    return held(lambda letter: f"<byte at {ord(letter):#x}>", str)


@understood
def seeded_random():
    return advancing(iter(random.Random(1).random, None))


@understood
def context_variable():
    variable, context = contextvars.ContextVar("last"), contextvars.Context()
    return lambda letter: context.run(variable.set, letter), lambda: context[variable]


@understood
def cache_order():
    cached = functools.lru_cache(2)(str.upper)

    def read():
        cached("c"), cached("a")
        return cached.cache_info().hits

    return cached, read


@understood
def string_buffer():
    buffer = io.StringIO()
    return buffer.write, buffer.getvalue


@understood
def printing():
    return lambda letter: print(letter, end=""), lambda: None


@understood
def replaced_stderr():
    sys.stderr = io.StringIO()
    return lambda letter: sys.stderr.write(letter), lambda: sys.stderr.getvalue()


@understood
def attribute_of_another_module():
    def write(letter):
        re.last = letter

    return write, lambda: re.last


@understood
def logger_level():
    return lambda x: logging.getLogger("x").setLevel(ord(x)), lambda: logging.getLogger("x").level


@understood
def log_handler():
    logging.basicConfig(stream=io.StringIO(), format="%(message)s")
    return logging.error, lambda: logging.root.handlers[0].stream.getvalue()


@understood
def date():
    return held(lambda letter: datetime.datetime(2000, 1, 1, ord(letter) - 90), str)


@understood
def a_decimal():
    return held(lambda letter: decimal.Decimal(ord(letter)), str)


@understood
def match():
    return held(lambda letter: re.search(letter, "ab"), lambda found: found.start())


@understood
def cancel_message():
    def cancelled(letter):
        future = asyncio.Future()
        future.cancel(letter)
        return future

    def message(future):
        try:
            future.result()
        except asyncio.CancelledError as error:
            return error.args

    return held(cancelled, message)


@understood
def a_digest():
    digest = hashlib.sha1()
    return lambda letter: digest.update(letter.encode()), digest.hexdigest


@understood
def warning_filter():
    return lambda letter: warnings.filterwarnings("ignore", letter), lambda: warnings.filters[0][1]


@understood
def logger_attribute():
    logger = logging.getLogger("given an attribute")
    logger.last = None
    return attribute(logger)


@opaque
def native_object():
    digest = hashlib.blake2s()
    return lambda letter: digest.update(letter.encode()), digest.hexdigest


@opaque
def pipe():
    out, into = os.pipe()
    return lambda letter: os.write(into, letter.encode()), lambda: os.read(out, 2)


@understood
def weak_reference():
    one, other = set(), set()
    return held(lambda letter: weakref.ref(one if letter == "a" else other), lambda r: r() is one)


@opaque
def sliced():
    return advancing(itertools.islice("xy", 2))


@opaque
def finalizer():
    return attribute(
        type("Holder", (), {"__del__": lambda self: None, "free": lambda self: gc.collect()})()
    )


async def visit(write, letter):
    write(letter)


async def main(known=True):
    places = UNDERSTOOD if known else OPAQUE
    place = random.choice(random.choice([places[i::4] for i in range(min(4, len(places)))]))
    name, (write, read) = place.__name__, place()
    del places, place
    UNDERSTOOD.clear(), OPAQUE.clear()
    first, second = asyncio.create_task(visit(write, "a")), asyncio.create_task(visit(write, "b"))
    await first
    await second
    await asyncio.sleep(0)
    return name, read()
