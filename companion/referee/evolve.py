"""Applies events. It needs neither the rules nor the catalogue."""

from collections.abc import Iterable
from dataclasses import replace
from functools import reduce

from companion.cards import Copy
from companion.referee.events import (
    CountsCorrected,
    DeckCheckedIn,
    Event,
    Fault,
    GameEnded,
    GameStarted,
    Play,
    PlayerConceded,
    PrizeAgreed,
    RoundJudged,
)
from companion.referee.state import Deck, Game


def replay(events: Iterable[Event]) -> Game:
    started, *later = events
    assert isinstance(started, GameStarted)
    return reduce(evolve, later, _dealt(started))


def evolve(game: Game, event: Event) -> Game:
    decks = list(game.decks)
    match event:
        case GameStarted():
            return _dealt(event)
        case DeckCheckedIn(seat, copies):
            decks[seat] = replace(decks[seat], checked_in=copies)
            return replace(game, decks=tuple(decks))
        case PrizeAgreed(seat, copy):
            decks[seat] = replace(decks[seat], agreed_prize=copy)
            return replace(game, decks=tuple(decks))
        case RoundJudged():
            for play in event.plays:
                decks[play.seat] = _after_play(decks[play.seat], play, event)
            return replace(
                _moved(game, decks, game.chooser if event.next_chooser is None else event.next_chooser),
                rounds=(*game.rounds, event),
                repeat_ban=event.repeat_ban,
                dead_rounds=game.dead_rounds + 1 if event.dead else 0,
            )
        case CountsCorrected(counts, chooser):
            return _moved(game, [_resized(deck, size) for deck, size in zip(decks, counts, strict=True)], chooser)
        case PlayerConceded(seat, chooser):
            decks[seat] = _resized(decks[seat], 0)
            return _moved(game, decks, chooser)
        case GameEnded():
            return replace(game, outcome=event)


def _dealt(started: GameStarted) -> Game:
    setup = started.setup
    return Game(setup, tuple(Deck(setup.deck_size) for _ in setup.players), setup.first)


def _moved(game: Game, decks: list[Deck], chooser: int) -> Game:
    moves = game.moves + 1
    return replace(
        game,
        decks=tuple(replace(deck, out_at=None if deck.size else deck.out_at or moves) for deck in decks),
        chooser=chooser,
        repeat_ban=game.repeat_ban if chooser == game.chooser else None,
        dead_rounds=0,
        moves=moves,
    )


def _resized(deck: Deck, size: int) -> Deck:
    # A count that was wrong means that the order is not to be trusted either.
    return deck if size == deck.size else replace(deck, unseen=size, queue=())


def _after_play(deck: Deck, play: Play, judged: RoundJudged) -> Deck:
    faults = {each.fault for each in judged.irregularities if each.seat == play.seat and each.certain}
    if deck.top and faults & {Fault.OUT_OF_ORDER, Fault.HAD_LEFT}:
        deck = replace(deck, unseen=deck.size, queue=())  # a dropped deck is learned afresh
    if Fault.HAD_LEFT in faults:
        deck = replace(deck, gone=_without(deck.gone, play.copy))
    deck = replace(deck, unseen=deck.unseen - 1) if deck.unseen else replace(deck, queue=deck.queue[1:])
    if play.seat == judged.chooser and judged.last_picks:
        deck = replace(deck, last_picks=deck.last_picks | {play.card.animal: judged.last_picks})
    if play.seat in judged.kept:
        return replace(deck, queue=(*deck.queue, play.copy))
    return replace(deck, gone=(*deck.gone, play.copy))


def _without(copies: tuple[Copy, ...], unwanted: Copy) -> tuple[Copy, ...]:
    return tuple(copy for copy in copies if not copy.may_be(unwanted))
