"""A tilt test's answers, in words for a child."""

from recognition.foil.reading import FoilReading, Hint, Reason

_SENTENCES = {
    Reason.COLOURS_CHANGED: "It's a holo! Its colours changed as it tilted.",
    Reason.COLOURS_STEADY: "It's a plain card. Its colours stayed the same as it tilted.",
    Reason.FAINT: "I'm not sure: I saw only a faint shimmer. Try again under one bright lamp, away from any screen.",
    Reason.ONE_SPOT: "I'm not sure: only a small spot shimmered. Look there for a sticker, or try again closer.",
    Reason.NOT_FOUND: "I'm not sure: I couldn't find the card. Show its whole front, closer to the camera.",
    Reason.TWO_COPIES: "I'm not sure which card to watch. Try again with only one copy in view.",
    Reason.OTHER_CARD: "I'm not sure: this looks like a different card. Check it, and keep fingers off its picture.",
    Reason.TOO_SMALL: "I'm not sure: the card is too far away. Hold it closer to the camera and try again.",
    Reason.TOO_BRIEF: "I'm not sure: I saw the card for only a moment. Tip it slowly while you count to three.",
    Reason.TOO_LITTLE_TILT: "I'm not sure: the card hardly tilted. Tip it further, to and fro like a seesaw.",
    Reason.TOO_DARK: "I'm not sure: it's too dark. Turn on a lamp and try again.",
    Reason.TOO_BRIGHT: "I'm not sure: the light dazzled me. Move the card away from the lamp and try again.",
    Reason.NO_COLOUR: "I'm not sure: I can't see any colours. Try white light, or another camera.",
    Reason.COVERED: "I'm not sure: part of the card was hidden. Hold it by its edges, all in view, and try again.",
}
_ADVICE = {
    Hint.SHOW_CARD: "Show the whole card to the camera.",
    Hint.ONE_COPY: "Show only one copy of the card.",
    Hint.CLOSER: "Hold the card closer.",
    Hint.TILT_MORE: "Tip the card to and fro, like a seesaw.",
    Hint.KEEP_GOING: "Good, keep going!",
    Hint.DONE: "Done!",
}


def explain(reading: FoilReading) -> str:
    """The answer with its reason and, when unsure, what to try next."""
    return _SENTENCES[reading.reason]


def advise(hint: Hint) -> str:
    """What to say beside the meter while the test runs."""
    return _ADVICE[hint]
