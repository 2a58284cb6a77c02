"""The candidates that a scan tries: which policies, at which sizes."""

from dataclasses import dataclass

from maintainer.cases import Evidence
from maintainer.config import Objective, ScanSettings
from maintainer.policy.catalogue import NEVER_PRUNED, Catalogue, Policy, find_policy
from maintainer.policy.steps import Step
from maintainer.policy.training_set import Candidate

WHOLE = Candidate(NEVER_PRUNED, ())
SYMPTOM_POLICY = "master-symptom"
ALWAYS_SHOWN = (SYMPTOM_POLICY, "footprint", "random")
COPIES = Step(step="duplicates")

# Shares kept. They thin out towards the bottom, where a step up costs few cases.
FINE_SIZES = (
    *(0.93, 0.85, 0.77, 0.69, 0.61, 0.54, 0.47, 0.41, 0.35, 0.3, 0.25, 0.2, 0.16, 0.125),
    *(0.095, 0.07, 0.05, 0.035, 0.023, 0.015, 0.009, 0.005, 0.002),
)
COARSE_SIZES = (0.77, 0.54, 0.35, 0.2, 0.095)
FEW_SIZES = (0.85, 0.65, 0.45, 0.25)  # for a reasoner that learns afresh from every candidate
BUDGET_AIM = 0.98  # a budget below every size gets its own, a little under it to allow for rounding


@dataclass(frozen=True)
class Lineup:
    """The policy that was asked for, and the competitors that run beside it."""

    requested: Policy
    policies: Catalogue
    objective: Objective
    opening: tuple[Step, ...]  # master-symptom deletion, for a lineup to apply where it passes
    drops_copies: bool
    budget_share: tuple[float, ...]
    is_costly: bool = False
    screening: str | None = None  # how a sample narrowed the lineup, if one did

    @classmethod
    def of(cls, evidence: Evidence, settings: ScanSettings, catalogue: Catalogue) -> Lineup:
        requested = find_policy(catalogue, settings.policy)
        names = dict.fromkeys([*(requested.competitors or [requested.name]), *ALWAYS_SHOWN])
        objective, cases = Objective.parse(settings.objective), evidence.cases
        opens = SYMPTOM_POLICY in requested.competitors and evidence.symptoms.shape[1] > 0
        budget = BUDGET_AIM * objective.most_cases(len(cases)) / max(int(cases.distinct.sum()), 1)
        reasoner = settings.reasoner
        is_costly = reasoner.kind != "neighbours"
        least = (FEW_SIZES if is_costly else FINE_SIZES)[-1]
        return cls(
            requested,
            {name: catalogue[name] for name in names},
            objective,
            catalogue[SYMPTOM_POLICY].steps if opens else (),
            # To one nearest neighbour a copy adds nothing, yet it would vouch for its original.
            drops_copies=reasoner.kind == "neighbours"
            and reasoner.k == 1
            and not cases.distinct.all(),
            budget_share=(budget,) if objective.kind == "budget" and budget < least else (),
            is_costly=is_costly,
        )

    def candidates(self, opening: tuple[Step, ...]) -> list[Candidate]:
        """List the never-pruned base, then each policy at its own cut and at falling sizes."""
        listed = [WHOLE]
        for policy in self.policies.values():
            if policy.name == SYMPTOM_POLICY:
                listed.append(Candidate(policy.name, policy.steps))
                continue
            steps = (*opening, *(COPIES,) * (self.drops_copies and policy.steps[0] != COPIES))
            grid = FINE_SIZES if self.has_fine_sizes(policy.name) else COARSE_SIZES
            sizes = sorted(
                {*(FEW_SIZES if self.is_costly else grid), *self.budget_share}, reverse=True
            )
            own_cut = [] if policy.choose_size else [None]
            recipes = policy.recipes()[: 1 if self.is_costly else None]
            for recipe in [steps + own for own in recipes]:
                listed += [Candidate(policy.name, recipe, share) for share in [*own_cut, *sizes]]
        return listed

    def has_fine_sizes(self, name: str) -> bool:
        if self.is_costly:
            return False
        return name == self.requested.name or (
            name in self.policies and self.policies[name].choose_size
        )

    def may_propose(self, candidate: Candidate, objective: Objective) -> bool:
        """Say whether a candidate may be the plan, or only stands in the report."""
        requested = self.requested
        if candidate is WHOLE:
            return bool(requested.competitors) or requested.choose_size
        if requested.competitors:
            # Declared symptoms open the other candidates; inferred ones delete nothing unasked.
            is_shown = (
                self.policies[candidate.policy].baseline or candidate.policy == SYMPTOM_POLICY
            )
            return candidate.policy in requested.competitors and not is_shown
        is_sized = requested.choose_size or objective.kind != "smallest"
        return candidate.policy == requested.name and (is_sized or candidate.share is None)
