"""The one engine that compares how groups of sentences are annotated. See docs/architecture.md."""
