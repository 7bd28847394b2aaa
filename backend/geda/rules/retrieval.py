"""The five functions for a reading: nearest in meaning, helped by the prompt's cue words."""

from geda.plans.library import Function
from geda.rules.language import vocabulary
from geda.rules.language.mentions import Reading
from geda.tools.retrieval import Retriever

# Added to a cosine.
_GENERAL = 1.5  # look_up and aggregate can serve any prompt that names the data
_SIGNAL = 0.6  # a cue word speaks for the function
_CUED = 0.8  # the prompt asks for the function by name


def best_functions(retriever: Retriever, reading: Reading, earlier_cues: frozenset[str]) -> list[Function]:
    cues, fields = reading.cues | earlier_cues, reading.entry.dataset.fields
    named = [fields.get(m.options[0].field) for m in reading.mentions if m.kind == "column" and m.options]
    if sum(field is not None and field.kind == "number" for field in named) > 1:
        cues |= {"scatter"}  # one number by another may be a chart, with no word that says so

    def bonus(function: Function) -> float:
        if function.scene_argument:
            return -2  # those on cells have sentences of their own
        signals = len(cues & vocabulary.SIGNALS.get(function.name, frozenset())) if function.own else 0
        return _GENERAL * function.general + _SIGNAL * min(signals, 1.5) + _CUED * (function.name in cues)

    return retriever.best(reading.prompt, _general_form(reading), bonus)


def _general_form(reading: Reading) -> str:
    """Names, dates and numbers say nothing of the function wanted, and prompts that differ only in them
    share a vector.
    """
    stand_ins = {"value": "that category", "period": "that period", "number": "a number", "text": "some text"}
    return " ".join(stand_ins.get(mention.kind, mention.word) for mention in reading.mentions)
