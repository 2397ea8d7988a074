"""Asks about a doubtful verdict, once it is known that the message asks for nothing."""

from dataclasses import replace

from engine.conversation.meanings import Understanding


def as_opinion(understood: Understanding, _encode: object = None) -> Understanding:
    if understood.ratings or not understood.proposed:
        return understood
    return replace(understood, nothing=None, questions=(*understood.questions, *understood.proposed), proposed=())
