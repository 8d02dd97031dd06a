"""Turns a command into events, or refuses it."""

from companion.referee.commands import (
    AgreePrize,
    CheckIn,
    Command,
    Concede,
    CorrectCounts,
    Objection,
    PlayRound,
    Refusal,
    Stop,
)
from companion.referee.events import (
    CountsCorrected,
    DeckCheckedIn,
    Ending,
    Event,
    GameEnded,
    GameStarted,
    PlayerConceded,
    PrizeAgreed,
)
from companion.referee.rounds import first_in, judge
from companion.referee.setup import DECK_SIZES, PLAYER_COUNTS, Mode, Setup
from companion.referee.state import Game

Decision = tuple[Event, ...] | Refusal


def begin(setup: Setup) -> Decision:
    names = {name.strip().casefold() for name in setup.players}
    objections = {
        Objection.PLAYER_COUNT: len(setup.players) not in PLAYER_COUNTS,
        Objection.PLAYER_NAMES: len(names) < len(setup.players) or "" in names,
        Objection.DECK_SIZE: setup.deck_size not in DECK_SIZES,
        Objection.NO_SUCH_SEAT: setup.first not in range(len(setup.players)),
        Objection.FAMILY_ULTIMATE: setup.family and setup.mode is Mode.ULTIMATE,
        Objection.NO_STAKES: setup.stakes and (setup.family or setup.mode is Mode.FRIENDLY),
    }
    return next((Refusal(objection) for objection, holds in objections.items() if holds), (GameStarted(setup),))


def decide(game: Game, command: Command) -> Decision:
    if game.outcome:
        return Refusal(Objection.GAME_OVER)
    match command:
        case PlayRound():
            return judge(game, command)
        case CorrectCounts():
            return _correct_counts(game, command)
        case Stop(time_up):
            most = tuple(seat for seat, size in enumerate(game.cards_left) if size == max(game.cards_left))
            return (GameEnded(most, Ending.TIME_UP if time_up else Ending.STOPPED),)
        case _ if command.seat not in range(len(game.decks)):
            return Refusal(Objection.NO_SUCH_SEAT)
        case Concede(seat):
            return _concede(game, seat)
        case _ if game.rounds:
            return Refusal(Objection.GAME_BEGUN)
        case CheckIn():
            return _check_in(game, command)
        case AgreePrize():
            return _agree_prize(game, command)


def _correct_counts(game: Game, command: CorrectCounts) -> Decision:
    counts = command.cards_left
    if len(counts) != len(game.decks) or not any(counts) or any(n and n not in DECK_SIZES for n in counts):
        return Refusal(Objection.BAD_COUNTS)
    if command.chooser not in range(len(counts)):
        return Refusal(Objection.NO_SUCH_SEAT)
    corrected = CountsCorrected(counts, first_in(game, command.chooser, counts))
    still_in = tuple(seat for seat, size in enumerate(counts) if size)
    return (corrected, GameEnded(still_in, Ending.LAST_ONE_IN)) if len(still_in) == 1 else (corrected,)


def _concede(game: Game, seat: int) -> Decision:
    if seat not in game.seats_in:
        return Refusal(Objection.NOT_IN, (seat,))
    counts = [0 if each == seat else size for each, size in enumerate(game.cards_left)]
    conceded = PlayerConceded(seat, first_in(game, game.chooser, counts))
    still_in = tuple(each for each in game.seats_in if each != seat)
    return (conceded, GameEnded(still_in, Ending.CONCEDED)) if len(still_in) == 1 else (conceded,)


def _check_in(game: Game, command: CheckIn) -> Decision:
    seat, copies, setup = command.seat, command.copies, game.setup
    for index, copy in enumerate(copies):
        objections = {
            Objection.TWICE_IN_DECK: not setup.family and any(copy.may_be(other) for other in copies[:index]),
            Objection.NOT_TRUMP: setup.mode is Mode.ULTIMATE and not copy.finish.trump,
            Objection.HOLO_IN_FAMILY: setup.family and copy.finish.holo,
        }
        for objection, holds in objections.items():
            if holds:
                return Refusal(objection, (seat,), card_name=copy.card.name)
    if len(copies) != setup.deck_size:
        return Refusal(Objection.UNEQUAL_DECK, (seat,))
    agreed = game.decks[seat].agreed_prize
    if agreed and not any(agreed.may_be(copy) for copy in copies):
        return Refusal(Objection.NOT_IN_DECK, (seat,), card_name=agreed.card.name)
    return (DeckCheckedIn(seat, copies),)


def _agree_prize(game: Game, command: AgreePrize) -> Decision:
    if not game.setup.stakes:
        return Refusal(Objection.NO_STAKES)
    deck = game.decks[command.seat].checked_in
    if deck and not any(command.copy.may_be(copy) for copy in deck):
        return Refusal(Objection.NOT_IN_DECK, (command.seat,), card_name=command.copy.card.name)
    return (PrizeAgreed(command.seat, command.copy),)
