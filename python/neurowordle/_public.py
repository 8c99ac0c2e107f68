"""The package's own names. `import neurowordle` loads them when one is first used."""

from neurowordle._native import WordleGrid
from neurowordle.assistant import Advice, Review, ReviewedTurn, Suggestion, review, suggest
from neurowordle.evolution.fitness import graded_fitness
from neurowordle.evolution.launch import evolve, read_config
from neurowordle.evolution.objective import Objective
from neurowordle.evolution.settings import Settings
from neurowordle.evolution.trainer import Trainer
from neurowordle.game.conditions import Conditions
from neurowordle.game.words import WordFile, load_answers, load_guesses
from neurowordle.network.benchmark import Benchmark, bench
from neurowordle.network.model import Model
from neurowordle.network.population import Population
from neurowordle.network.results import ByTurn, Games, Results
from neurowordle.players.absurdle import Absurdle, absurdle
from neurowordle.players.conversion import Conversion, convert
from neurowordle.players.evaluation import Evaluation, Game, play
from neurowordle.players.openers import Opener, rank_openers
from neurowordle.players.solver import Solver
from neurowordle.reporting import report
from neurowordle.rules import feedback, parse_tiles, with_overflow
from neurowordle.runs.evaluation import evaluate
from neurowordle.runs.launch import resume
from neurowordle.runs.loop import Progress
from neurowordle.runs.tensorboard import tensorboard_logger
from neurowordle.sweeps import Spread, SweepRow, sweep
from neurowordle.system.device import Device, select_device
from neurowordle.system.errors import InputError, InputWarning
from neurowordle.training.launch import train
from neurowordle.training.settings import Imitation, Reinforcement
from neurowordle.web import serve

__all__ = [
    "Absurdle",
    "Advice",
    "Benchmark",
    "ByTurn",
    "Conditions",
    "Conversion",
    "Device",
    "Evaluation",
    "Game",
    "Games",
    "Imitation",
    "InputError",
    "InputWarning",
    "Model",
    "Objective",
    "Opener",
    "Population",
    "Progress",
    "Reinforcement",
    "Results",
    "Review",
    "ReviewedTurn",
    "Settings",
    "Solver",
    "Spread",
    "Suggestion",
    "SweepRow",
    "Trainer",
    "WordFile",
    "WordleGrid",
    "absurdle",
    "bench",
    "convert",
    "evaluate",
    "evolve",
    "feedback",
    "graded_fitness",
    "load_answers",
    "load_guesses",
    "parse_tiles",
    "play",
    "rank_openers",
    "read_config",
    "report",
    "resume",
    "review",
    "select_device",
    "serve",
    "suggest",
    "sweep",
    "tensorboard_logger",
    "train",
    "with_overflow",
]
