"""The settings of a model. They are saved with it, and `Recommender.fit(..., config=)` takes others."""

from dataclasses import dataclass


@dataclass(frozen=True)
class FactorConfig:
    factors: int = 12
    sample_ratings: int = 400_000
    """The factors' directions are found on a sample of this size, and then refined on all ratings."""
    sample_passes: int = 12
    whole_passes: int = 3
    ridge: float = 5
    """Of the regression of films' vectors on their features."""
    audience_directions: int = 24
    audience_ratings: int = 1_000_000
    """The rank and the sample of the SVD of who rated what."""


@dataclass(frozen=True)
class CollaborativeConfig:
    head: int = 3000
    """How many of the most-rated films get item-to-item matrices."""
    fewest_raters: int = 3
    recent_years: int = 8
    recent_share: float = 0.015
    """Recent films have had little time to be rated, so each recent year keeps this share of the head."""
    most_users: int = 50_000
    most_neighbours: int = 2500
    ridge: float = 100
    dropout: float = 0.5
    """EASE's penalty is ridge + dropout · the film's raters."""


@dataclass(frozen=True)
class NetworkConfig:
    hidden: int = 64
    runs: int = 3
    """A network is the mean of this many, trained from different seeds."""
    steps: int = 900
    batch: int = 24
    most_epochs: int = 8
    learning_rate: float = 0.02
    weight_decay: float = 0.3


@dataclass(frozen=True)
class AutoencoderConfig:
    hidden: int = 96
    own_terms: int = 1000
    """How many of the most-rated films have embeddings of their own, besides those from their features."""
    most_users: int = 20_000
    batch: int = 256
    ratings_per_step: int = 300
    most_steps: int = 500
    learning_rate: float = 0.03
    weight_decay: float = 0.5
    dropout: float = 0.2


@dataclass(frozen=True)
class ExampleConfig:
    """How the networks' training examples are drawn from held-out users."""

    examples: int = 4800
    examples_per_user: int = 12
    folds: int = 4
    fewest_users: int = 40
    enough_users: int = 1400
    long_history_share: float = 0.35
    """Of the examples, those that show most of a user's ratings. The others show a few dozen at most."""


@dataclass(frozen=True)
class AdjustmentConfig:
    """score = P(like) · exp(−Σ cost · signal). These act on a fitted model, and `benchmarks.ablation` measures each."""

    dislike_cost: float = 2.0
    """For P(dislike | watched). That is hard to foresee from few ratings, so it is scaled by n / (n + 20)."""
    aversion_cost: float = 1.2
    """For the share of a film's item-to-item pull that comes from films that the member disliked."""
    focus_cost: float = 5.0
    """For lacking a genre that nearly all the member's films have."""
    autoencoder_weight: float = 0.42
    autoencoder_until: int = 50
    """The autoencoder's weight falls linearly to nothing at this many ratings."""


@dataclass(frozen=True)
class GroupConfig:
    hated_stars: float = 2.5
    hate_cost: float = 6.0
    """For each member who would hate a film, in a group of up to eight, its gain falls by e to this power."""
    exponent: float = 1.4
    """Above 1, a film that one member is very likely to enjoy counts for more than two halves of that chance."""
    normalisation: float = 0.3
    """A member's gains are divided by those of their own top ten, to this power."""
    head_start: float = 0.6
    """The gain that every member counts as having had before the first film, in best gains."""
    fairness: float = 0.75
    """More trades the members' mean for the least served."""


@dataclass(frozen=True)
class Config:
    seed: int = 0
    factors: FactorConfig = FactorConfig()
    collaborative: CollaborativeConfig = CollaborativeConfig()
    network: NetworkConfig = NetworkConfig()
    autoencoder: AutoencoderConfig = AutoencoderConfig()
    examples: ExampleConfig = ExampleConfig()
    adjustments: AdjustmentConfig = AdjustmentConfig()
    groups: GroupConfig = GroupConfig()


DEFAULT_CONFIG = Config()
