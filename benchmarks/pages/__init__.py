"""The labelled pages that the page model is fitted on: real ones with their tags, and real text that is set again."""
