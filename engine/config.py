"""The settings of a model. They are saved with it, and `Recommender.fit(..., config=)` takes others."""

from dataclasses import dataclass, field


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


_BLOCK_WEIGHTS = {
    "descriptors": 0.28,
    "kindred's descriptors": 0.6,
    "kindred": 0.05,
    "genres": 0.13,
    "directors": 0.3,
    "cast": 0.45,
    "collections": 0.23,
    "origin": 0.1,
    "era": 0.27,
    "period": 0.28,
    "age": 0.05,
    "fame": 0.22,
    "stars": 0.08,
    "audience": 0.22,
    "opinions": 0.05,
    "current": 0.5,
}


@dataclass(frozen=True)
class GuideConfig:
    """For a model with a film guide. `engine.guide.embeddings` and `engine.scorers.guide` have the formulas."""

    weights: dict[str, float] = field(default_factory=_BLOCK_WEIGHTS.copy)
    """Each block's share of the covariance, between two films, of how much more than others a member watches them."""
    dimensions: int = 160
    audience_directions: int = 24
    users_prior: float = 100
    """A collaborative block has half its weight at this many users."""
    seen_prior: float = 20
    stars_prior: float = 100
    """How many current users' ratings of a film the guide's two estimates are worth."""
    interest: tuple[float, ...] = (0.3, 0.9, 1.2)
    """What watching a film counts for, at one, three and five stars."""
    star_offset: float = -0.15
    star_noise: float = 0.45
    bias_spread: float = 0.4
    slope_spread: float = 0.2
    taste_spread: float = 0.28
    fame: tuple[float, ...] = (1.4, 0.9)
    coherence: tuple[float, ...] = (0, 0.5)
    """The power of how widely a film is seen, for a member whose films are this alike."""
    softening: float = 1.8
    """The lift φ · w counts as softening · arsinh(φ · w / softening)."""
    acclaim: float = 0.6
    veteran_ratings: tuple[int, ...] = (450, 700)
    veteran_seen: float = 0.08
    """Between these many ratings, an old film comes to lose by being more widely seen than this."""
    least_likeness: float = 0.6
    """Of a film that is given as the reason for another, unless the two are kindred."""


@dataclass(frozen=True)
class Config:
    seed: int = 0
    recency: float = 3
    """How many times as much the latest rater counts as the earliest."""
    passed_over: float = 0.5
    """What a film's score is multiplied by each time that it is shown and left."""
    factors: FactorConfig = FactorConfig()
    collaborative: CollaborativeConfig = CollaborativeConfig()
    network: NetworkConfig = NetworkConfig()
    autoencoder: AutoencoderConfig = AutoencoderConfig()
    examples: ExampleConfig = ExampleConfig()
    adjustments: AdjustmentConfig = AdjustmentConfig()
    guide: GuideConfig = field(default_factory=GuideConfig)
    groups: GroupConfig = GroupConfig()


DEFAULT_CONFIG = Config()
