"""Every page, in the order of the navigation bar."""

from ordinal_lab.engine.page import Site
from ordinal_lab.features.compare.page import COMPARE
from ordinal_lab.features.data.page import DATA
from ordinal_lab.features.experiments.page import EXPERIMENTS
from ordinal_lab.features.multiclass.page import MULTICLASS
from ordinal_lab.features.playground.page import PLAYGROUND
from ordinal_lab.features.ranking.page import RANKING
from ordinal_lab.features.sequences.page import SEQUENCES
from ordinal_lab.features.stories.page import LESSONS
from ordinal_lab.features.stories.teach import TEACH
from ordinal_lab.features.worked.page import WORKED

SITE = Site(PLAYGROUND, COMPARE, WORKED, DATA, LESSONS, TEACH, EXPERIMENTS, MULTICLASS, SEQUENCES, RANKING)
