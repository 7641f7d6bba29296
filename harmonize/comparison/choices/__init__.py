"""The kinds of choice. Both `detect` and `suggest` use every class in `KINDS`."""

from typing import Any

from harmonize.comparison.choice import Choice
from harmonize.comparison.choices.attachment import AttachmentChoice, PhraseAttachmentChoice
from harmonize.comparison.choices.direction import DirectionChoice
from harmonize.comparison.choices.enhanced import ExtraEdgeChoice, MirrorChoice
from harmonize.comparison.choices.far_attachment import FarAttachmentChoice
from harmonize.comparison.choices.feature import FeatureChoice
from harmonize.comparison.choices.label import LabelChoice, SubtypeChoice
from harmonize.comparison.choices.lemma import LemmaChoice
from harmonize.comparison.choices.range_line import RangeLineChoice
from harmonize.comparison.choices.split import SplitChoice
from harmonize.comparison.choices.tag import TagChoice

# In stages: a difference in an earlier stage can cause differences in the later ones, so it is
# repaired first, and a finding about it takes in the later findings about the same words.
KINDS: list[list[type[Choice[Any]]]] = [
    [SplitChoice],
    [RangeLineChoice],
    [DirectionChoice, LabelChoice, TagChoice, AttachmentChoice, FarAttachmentChoice, PhraseAttachmentChoice],
    [SubtypeChoice],
    [FeatureChoice],
    [LemmaChoice],
    [MirrorChoice, ExtraEdgeChoice],
]


def kind_names() -> list[str]:
    """As findings name them. Several classes can share one."""
    return list(dict.fromkeys(choice.kind for stage in KINDS for choice in stage))
