"""A limit on the work done for one question, since a short formula can be costly to integrate.

Work is counted, not timed, so a formula gets the same answer on every machine. Its unit is one addition
at one point: about a nanosecond.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


@dataclass
class _Account:
    left: float
    refusal: Callable[[], Exception]


_accounts: ContextVar[tuple[_Account, ...]] = ContextVar("accounts", default=())  # each thread has its own


@contextmanager
def allowance(work: float, refusal: Callable[[], Exception]) -> Iterator[None]:
    """Raise ``refusal()`` rather than spend more than ``work`` in this block or function."""
    token = _accounts.set((*_accounts.get(), _Account(work, refusal)))
    try:
        yield
    finally:
        _accounts.reset(token)


def spend(work: float) -> None:
    """Charge work that is about to be done to every open allowance."""
    accounts = _accounts.get()
    for account in reversed(accounts):
        if work > account.left:
            raise account.refusal()
    for account in accounts:
        account.left -= work
