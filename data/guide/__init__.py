"""The film guide: model-written notes on the films that people see today. docs/guide.md gives its format."""
