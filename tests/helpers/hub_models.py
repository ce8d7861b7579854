"""Models that tests download."""

from ernie_layout.model.hub import REVISIONS

LAYOUTLM = "microsoft/layoutlm-base-uncased"
LAYOUTLM_REVISION = REVISIONS[LAYOUTLM]
