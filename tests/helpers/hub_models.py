"""Models that tests download."""

LAYOUTLM = "microsoft/layoutlm-base-uncased"
#: A hub mirror can resolve `main` to a commit that has no weights.
LAYOUTLM_REVISION = "30e3cdd39c11f09757b0fcf7598533d05052acef"
