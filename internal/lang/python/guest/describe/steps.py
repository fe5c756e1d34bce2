"""Describes the last step. The words depend only on the state it left and on its choices."""

import dis
import functools
from types import CodeType, CoroutineType
from typing import Any, NamedTuple

from ..code import callables, frames, sources
from ..loop.tasks import Task
from ..schedule import runs
from ..schedule.actors import Actor
from ..schedule.ready import CALLBACK, CLOCK, DUE, SOCKET, STOP
from ..schedule.runs import Run
from ..schedule.threads import ProgramThread
from ..schedule.timers import LONGEST, SECOND
from ..sockets import transports
from ..threads import starting
from ..wire import Message
from . import holders, show, waits

_MAX_PHRASES = 8
_CALLBACKS = {
    "_set_result_unless_cancelled": "sleep",
    "_release_waiter": "timeout",
    "_wait": "wait",
    "_chain_future": "executor",
}


class _Ended(NamedTuple):
    """Takes the place of a task that is done."""

    words: str = ""
    where: str = ""


class _Called(NamedTuple):
    """Takes the place of a callback that has run."""

    name: str = ""
    phrases: tuple[str, ...] = ()


def _let_go(run: Run) -> None:
    """Keeps only the words for what has ended in a step.

    Python frees those objects at once, so their finalizers must run within the step.
    """

    def ended(actor: Actor, work: Any) -> Any:
        if actor.work is not None or not isinstance(work, Task):
            return work
        return _Ended(*_doing(actor, work)) if run.is_described else _Ended()

    if run.actor.work is None:
        run.actor = run.tree.top  # for what a finalizer starts
    born = run.born.copy()  # it keeps the tasks until the list is whole again
    run.born = [(actor, ended(actor, work)) for actor, work in born]
    run.work = ended(run.mover, run.work)
    if run.handle is not None:
        run.handle = _called(*run.handle) if run.is_described else _Called()


def _called(callback: Any, args: Any) -> _Called:
    if name := transports.step_name(callback):
        return _Called(name)
    ended = (f"sees {a.ravel_actor.name} end" for a in args if hasattr(type(a), "get_coro"))
    return _Called(_callback(callback), tuple(ended))


def install() -> None:
    runs.let_go_of_step = _let_go


def describe(run: Run, move: str, printed: str, elapsed: int) -> Message:
    """The move is empty for the set-up."""
    tasks: dict[str, Message] = {}
    phrases = [f"{verb} {getattr(what, 'name', what)}" for verb, what in dict.fromkeys(run.notes)]
    if printed:
        phrases.append(f"prints {show.value(printed.removesuffix(chr(10)))}")
    for actor, work in run.born:
        tasks[actor.place] = {**_task(actor, work), "born": True}
        # The task of a test does not start the one of its fixture's teardown, but only precedes it.
        is_next_entry = run.entry is actor and run.work is not None and "." not in actor.place
        if work is not run.main and not is_next_entry:
            phrases.append("starts " + actor.name)
    for actor in (*run.woken, *_changed_waits(run)) if run.threads else run.woken:
        if actor.place not in tasks and actor is not run.mover and actor.work is not None:
            tasks[actor.place] = task = _task(actor, actor.work)
            if task["status"] == "runnable" and ("cancels", actor) not in run.notes:
                phrases.append("wakes " + actor.name)
    for actor in (waiter for woken in run.woken for waiter in holders.behind(woken)):
        tasks.setdefault(actor.place, _task(actor, actor.work))
    step: Message = {"actor": move}
    if run.work is None:
        step["kind"], step["name"], first = _other(run, move, elapsed)
        phrases[:0] = first
        if run.stall.has_grown:
            step["stall"] = {"tasks": _held_up(run), "length_ns": min(run.stall.length, LONGEST)}
    else:
        step["kind"], step["name"] = "task", run.mover.name
        last, step["where"] = _doing(run.mover, run.work)
        tasks[move] = _task(run.mover, run.work, (last, step["where"]))
        if not (run.access_at and run.mover.wait and run.mover.wait.intent):
            phrases.append(last.partition(waits.INSIDE)[0])
        step["where"] = run.access_at or step["where"]
    if len(phrases) > _MAX_PHRASES:
        phrases[_MAX_PHRASES - 2 : -1] = ["…"]
    step["text"] = ", ".join(phrases) or "runs"
    if step["text"].startswith("is about to "):
        step["leadsUp"] = True
    if run.messages:
        step["messages"] = run.messages
    step["tasks"] = [tasks[place] for place in sorted(tasks, key=_tree_order)]
    return step


def _changed_waits(run: Run) -> list[Actor]:
    """Returns the actors whose blocking calls have begun, or have become able or unable to end."""
    return [
        thread.wait.actor
        for thread in run.threads
        if thread.wait and run.waits_before.get(thread) != (thread.wait, thread.is_runnable())
    ]


def _tree_order(place: str) -> list[int]:
    return [*map(int, place.split("."))]


def _other(run: Run, move: str, elapsed: int) -> tuple[str, str, list[str]]:
    """Returns the kind, name and first phrases of a step that is no task's."""
    if not move:
        return "setup", "set-up", []
    if move.startswith(STOP):
        return "rule", "loop", ["stops"]
    if move.startswith((CALLBACK, SOCKET)):
        called = run.handle if isinstance(run.handle, _Called) else _called(*run.handle)
        return "rule", called.name, [*called.phrases]
    if move == DUE:  # no step of the clock, or else a busy loop could hide behind it
        return "rule", "loop", ["fires the timers that are due"]
    if move != CLOCK:
        owner = run.tree.live.get(move.split()[1].partition("/")[0])
        return "clock", "clock", [f"fires a timer of {owner.name}" if owner else "fires a timer"]
    words = f"advances {elapsed / SECOND:g} s"
    if run.stall.delayed:
        words += " while the last timer is being set"
    return "clock", "clock", [words]


def _held_up(run: Run) -> list[Message]:
    """Of a loop, it names the task that is next."""
    actors: list[Actor | None] = []
    if run.stall.delayed is not None:
        actors.append(run.tree.live.get(run.stall.delayed.owner))
    for thread in sorted(run.stall.held, key=lambda thread: thread.suffix):
        if thread.wait is not None:
            actors.append(thread.wait.actor)
        else:
            actors.append(next(filter(None, (c.actor for c in thread.loop.ready.round)), None))
    return [
        {"name": actor.name, "where": _doing(actor, actor.work)[1]}
        if actor
        else {"name": "the event loop"}
        for actor in actors
    ]


def _callback(callback: Any) -> str:
    code = callables.code_of(callback)
    if code is None or code.co_filename in sources.shown:
        return f"callback {show.name(callback)}"
    maker = code.co_qualname.partition(".")[0]
    return f"{_CALLBACKS.get(maker, maker.strip('_'))} callback"


def _task(actor: Actor, work: Any, doing: tuple[str, str] | None = None) -> Message:
    runs.current.tree.looked_at.add(actor.place)
    task: Message = {"place": actor.place, "name": actor.name, "status": "runnable"}
    if actor.work is None:
        verb, space, rest = (doing or _doing(actor, work))[0].partition(" ")
        past = {"returns": "returned", "fails:": "failed:"}
        task.update(status="done", detail=past[verb] + space + rest if verb in past else rest)
        if verb == "fails:":
            task["failed"] = True
    elif not actor.wait.is_over() if actor.wait else actor.step is None:
        task["status"] = "blocked"
        task["detail"], task["where"] = doing or _doing(actor, work)
        if task["detail"].startswith("waits for") and (holder := holders.of(runs.current, actor)):
            words, inside, lines = task["detail"].partition(waits.INSIDE)
            task["detail"] = f"{words}, which {holder.name} holds{inside}{lines}"
            task["holders"] = [holder.place]
        if isinstance(work, ProgramThread) and _may_stay_blocked(work):
            task["daemon"] = True
    return task


def _may_stay_blocked(thread: ProgramThread) -> bool:
    """A thread that runs a loop is not itself stuck, whatever its tasks are."""
    if thread.wait is None:
        return True
    return thread.handle is not None and starting.may_outlive_run(thread)


def _doing(actor: Actor, work: Any) -> tuple[str, str]:
    """Says how an actor's last step ended, and where."""
    if isinstance(work, _Ended):
        return work
    if actor.wait is not None:
        return waits.of_blocking_call(actor.wait)
    if isinstance(work, ProgramThread):
        if actor.work is not None:
            return "runs an event loop", ""
        result, error, coroutine = None, work.result, None
    elif actor.work is not None:
        return waits.of_task(work)
    elif work.cancelled():
        return "is cancelled", ""
    else:
        result, error, coroutine = work._result, work._exception, work._coro
    if error is not None:
        return "fails: " + show.value(error), frames.raised_at(error) or actor.site
    where = _last_line(coroutine.cr_code) if isinstance(coroutine, CoroutineType) else ""
    return "returns" if result is None else "returns " + show.value(result), where or actor.site


@functools.cache
def _last_line(code: CodeType) -> str:
    """Returns the end of one of the user's functions, if it can return nowhere else."""
    if code.co_filename not in sources.shown:
        return ""
    positions = [(i.opname, i.positions and i.positions.lineno) for i in dis.get_instructions(code)]
    if len({line for op, line in positions if op in ("RETURN_VALUE", "RETURN_CONST")}) > 1:
        return ""
    return f"{sources.shown[code.co_filename]}:{max(line or 0 for _, line in positions)}"
