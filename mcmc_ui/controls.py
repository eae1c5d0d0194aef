"""The widget for each kind of setting."""

import math
import secrets
import zlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from mcmc_core import InputError
from mcmc_core.comparison import significant
from mcmc_ui.report import show_note
from mcmc_ui.safe_text import plain
from mcmc_ui.settings import Choice, Choices, Control, File, Number, Rows, Toggle, Upload, Words, controls
from mcmc_ui.state import PageState
from mcmc_ui.topic import Button, Note

_WHOLE_STOPS = (1, 1.5, 2, 3, 5, 7)
_REAL_STOPS = (1, 1.2, 1.5, 2, 2.4, 3, 4, 5, 6, 8)


def sidebar(state: PageState) -> None:
    """The main controls, then the seed, then the rest folded away."""
    view = state.topic.view(state.settings)
    with st.sidebar:
        show(state, view.controls)
        if view.seeded:
            with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", key="lab-seed"):
                show(state, ["seed"])
                button(state, Button("New sample", lambda _: {"seed": secrets.randbelow(100_000)}), "seed")
        if applicable(state, view.more):
            with st.expander("More settings"):
                show(state, view.more)


def applicable(state: PageState, entries: Sequence[str | Button]) -> list[str | Button]:
    active, settings = state.topic.active(state.settings), state.topic.effective(state.settings)
    return [
        entry
        for entry in entries
        if (entry in active if isinstance(entry, str) else entry.when is None or entry.when(settings))
    ]


def show(state: PageState, entries: Sequence[str | Button]) -> None:
    for entry in applicable(state, entries):
        if isinstance(entry, Button):
            button(state, entry, "control")
        else:
            _widget(state, entry, controls(state.settings)[entry])


def button(state: PageState, action: Button, place: str) -> None:
    def pressed() -> None:
        settings = state.topic.effective(state.settings)
        guarded(
            state,
            action.label,
            lambda: action.changes(settings) if callable(action.changes) else action.changes,
        )

    width: Any = "stretch" if place == "control" else "content"
    key = f"{state.name}-{place}-{action.label}"
    st.button(plain(action.label), key=key, help=action.help or None, on_click=pressed, width=width)


def guarded(
    state: PageState, name: str, changes: Callable[[], Mapping[str, Any]], by_widget: str = ""
) -> None:
    """Apply changes from a callback. If they cannot be made, the settings stay and the page says why."""
    try:
        state.change(changes(), by_widget)
    except InputError as error:
        state.refused, state.refused_in = {name: str(error)}, "change"
        state.revisions[name] += 1


def _widget(state: PageState, name: str, control: Control) -> None:
    key, value = state.key(name), getattr(state.settings, name)
    common: dict[str, Any] = {"label": control.label, "help": control.help or None, "key": key}
    if isinstance(control, File):
        return _file(state, name, control, common)
    if isinstance(control, Rows):
        return _table(state, name, control)

    def changed() -> None:
        guarded(state, name, lambda: {name: st.session_state[key]}, by_widget=name)

    common["on_change"] = changed
    is_new = key not in st.session_state
    if isinstance(control, Choice | Choices):
        return _choice(state, control, value, common)
    if isinstance(control, Number):
        result = _number(control, value, common)
    elif isinstance(control, Toggle):
        common["label"] += " :violet-badge[mistake]" * control.mistake
        result = st.toggle(**common, value=value)
    else:
        assert isinstance(control, Words)
        common |= {"value": value, "placeholder": control.placeholder}
        lines = control.lines
        result = st.text_input(**common) if lines == 1 else st.text_area(**common, height=50 + 24 * lines)
    if is_new and result != value:
        changed()  # the server has restarted, so the move that woke this page had no callback to run
    return None


def _number(control: Number, value: Any, common: dict[str, Any]) -> Any:
    kind: Any = int if control.whole else float
    low, high = kind(control.low), kind(control.high)
    if not control.slider:
        step = kind(control.step or 1)
        style = "%d" if control.whole else "%g"
        # An empty box needs value=None, or Streamlit will not let the user clear it again.
        if control.optional and common["key"] not in st.session_state:
            st.session_state[common["key"]] = value
        start = None if control.optional else value
        return st.number_input(
            **common,
            value=start,
            min_value=low,
            max_value=high,
            step=step,
            format=style,
            placeholder=control.placeholder,
        )
    if control.log:
        stops = sorted({*log_stops(low, high, control.whole), value})
        return st.select_slider(
            **common, options=stops, value=value, format_func=lambda stop: significant(stop, 9)
        )
    step = kind(control.step or (1 if control.whole else 10 ** math.floor(math.log10((high - low) / 25))))
    return st.slider(
        **common,
        min_value=low,
        max_value=high,
        value=value,
        step=step,
        format="%d" if control.whole else "%g",
    )


def log_stops(low: float, high: float, whole: bool) -> set[Any]:
    """Round numbers, evenly spread on a log scale. A range of whole numbers may begin at 0."""
    decades = range(math.floor(math.log10(low or 1)), math.ceil(math.log10(high)) + 1)
    stops = {
        float(f"{stop}e{decade}") for decade in decades for stop in (_WHOLE_STOPS if whole else _REAL_STOPS)
    }
    return {low, high} | {int(stop) if whole else stop for stop in stops if low < stop < high}


def _choice(state: PageState, control: Choice | Choices, value: Any, common: dict[str, Any]) -> None:
    options = control.options
    if callable(options):
        try:
            options = options(state.topic.effective(state.settings))
        except InputError:
            return  # the run meets the same fault, and reports it
    chosen = value if isinstance(control, Choices) else [value]
    # A choice that is no longer on offer stays in view: a control never shows what is not in force.
    labels = {**options, **{key: key or "none" for key in chosen if key not in options}}
    common |= {"options": list(labels), "format_func": labels.get}
    if isinstance(control, Choices):
        st.multiselect(
            **common, default=list(value), max_selections=control.most, placeholder=control.placeholder
        )
    elif control.radio:
        common["format_func"] = lambda key: plain(labels[key])
        st.radio(**common, index=list(labels).index(value), horizontal=True)
    else:
        st.selectbox(**common, index=list(labels).index(value))


def _file(state: PageState, name: str, control: File, common: dict[str, Any]) -> None:
    def received() -> None:
        if file := st.session_state[common["key"]]:
            guarded(state, name, lambda: {name: Upload.of(file.name, file.getvalue())})
            if context := get_script_run_ctx():  # or Streamlit would keep every file until the visitor left
                context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
            state.revisions[name] += 1

    # The bytes move to the settings and the uploader is emptied, since it would lose them on a page change.
    st.file_uploader(**common, type=control.types, on_change=received)
    if (held := getattr(state.settings, name)) and held.data is not None:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(f"Using {plain(held.name)}")
            button(state, Button("Remove", {name: None}), name)


def _table(state: PageState, name: str, control: Rows) -> None:
    if control.show is None:
        return
    settings = state.topic.effective(state.settings)
    try:
        frame = control.show(settings)
    except InputError:
        return  # the run meets the same fault, and reports it
    # The editor holds edits as differences from its frame, so another frame needs another editor.
    key = f"{state.key(name)}-{zlib.crc32(frame.to_csv().encode())}"

    def edited() -> None:
        edits, table = st.session_state[key], frame.astype(object)
        for row, cells in edits["edited_rows"].items():
            for column, cell in cells.items():
                if column in map(str, table.columns):
                    table.iloc[int(row), list(map(str, table.columns)).index(column)] = cell
        table = table.drop(table.index[edits["deleted_rows"]])
        for cells in edits["added_rows"]:
            table = table.reset_index(drop=True)
            table.loc[len(table)] = [cells.get(str(column)) for column in table.columns]
        if isinstance(control.cell, Words):
            table = table.fillna("").astype(str)
        elif table.isna().any(axis=None):
            return  # a new row is still being filled in
        guarded(
            state,
            name,
            lambda: {name: control.keep(settings, table) if control.keep else table.to_numpy().tolist()},
        )

    st.markdown(f"**{control.label}**", help=control.help or None)
    rows: Any = "dynamic" if control.growable else "fixed"
    st.data_editor(
        frame, key=key, on_change=edited, num_rows=rows, disabled=["_index"], hide_index=control.growable
    )


def show_refusals(state: PageState) -> None:
    known = controls(state.settings)
    for name, reason in list(state.refused.items())[:5]:
        label = known[name].label if name in known else name[:40]
        if state.refused_in == "link":
            show_note(
                Note(
                    f"The link's value for “{label}” was not used, so this may be another run. {reason}",
                    "warning",
                )
            )
        else:
            show_note(Note(f"“{label}” was left as it was. {reason}", "warning"))
