"""The parts that every reply is made of."""
