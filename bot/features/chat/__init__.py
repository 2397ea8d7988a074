"""Answers to what people write in ordinary messages. Their words are quoted in the reply, and kept nowhere else."""
