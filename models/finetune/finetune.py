"""Fine-tunes a cross-encoder: `python finetune.py JOB`, where JOB is a folder that `sixhop train` wrote.

It reads job.json (token ids, labels and settings) and start.safetensors, and writes tuned.safetensors and then
result.json. Run again after a stop, it goes on from its checkpoint. It knows nothing of text.
The heads are repeated for linking in models/cross/heads.ts.
"""

import json
import math
import os
import random
import sys
import time
from itertools import accumulate
from pathlib import Path

import torch
import torch.nn.functional as F
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

DEVICE = "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
DROPOUT = 0.1
WARM_UP = 0.06
FGM_NORM = 1.0
CHECKPOINT_SECONDS = 60
HEAD_WIDTH = 128
AFFINITY_WIDTH, AFFINITY_DROPOUT = 256, 0.3
# So many examples give the means and deviations of the frozen layers' outputs.
SAMPLE = 1000
# Sequences whose frozen outputs are kept in memory: about 4 GB.
MAX_KEPT = 40_000
TYPE_HEADS, TYPE_HEAD_WIDTH = 8, 32


def padded(rows: list[list[int]]) -> Tensor:
    width = max(map(len, rows))
    return torch.tensor([row + [-1] * (width - len(row)) for row in rows], device=DEVICE)


def grid_of(is_token: Tensor) -> Tensor:
    """Numbers the tokens of padded sequences, and leaves -1 for the padding."""
    return is_token.flatten().cumsum(0).view_as(is_token) * is_token - 1


class Model:
    """BERT's layers and the heads.

    The lowest `frozen` layers stay as they are, and read each text apart. Those above read a pair together, and each
    of their matrices learns a low-rank change `up @ down` (LoRA).
    """

    def __init__(self, start: dict[str, Tensor], job: dict) -> None:
        self.job = job
        vocabulary = start.pop("vocabulary").long()
        self.row_of = torch.zeros(int(vocabulary.max()) + 1, dtype=torch.long)
        self.row_of[vocabulary] = torch.arange(len(vocabulary))
        self.row_of = self.row_of.to(DEVICE)
        self.frozen = {name: value.float().to(DEVICE) for name, value in start.items()}
        self.words = self.frozen["embeddings.word_embeddings.weight"]
        self.is_training = True
        self.tuned: dict[str, Tensor] = {}
        self.kept: dict[tuple, Tensor] = {}
        self.inputs: list[Tensor] = []
        self.pushes: list[Tensor] = []

        tuned = self.start_affinity() if job["frozen"] else {}
        for name, value in self.frozen.items():
            is_layer = name.startswith("encoder.")
            if (int(name.split(".")[2]) if is_layer else 0) < job["frozen"]:
                continue
            if value.dim() == 1 or "token_type" in name:
                tuned[name] = value.clone()
            elif is_layer:
                tuned[f"{name}.down"] = torch.randn(job["rank"], value.shape[1]) / math.sqrt(value.shape[1])
                tuned[f"{name}.up"] = torch.zeros(value.shape[0], job["rank"])
        for name, (ins, outs) in self.head_shapes(self.words.shape[1]).items():
            tuned.update(nn.Linear(ins, outs).state_dict(prefix=f"{name}."))
        self.tuned = {name: value.to(DEVICE).requires_grad_() for name, value in tuned.items()}

    def head_shapes(self, width: int) -> dict[str, tuple[int, int]]:
        job, joined = self.job, TYPE_HEADS * TYPE_HEAD_WIDTH
        shapes = {"link.hidden": (width * (3 if job["readsSpan"] else 1), HEAD_WIDTH), "link.out": (HEAD_WIDTH, 1)}
        if job["typeCount"]:
            shapes |= {"type.hidden": (3 * width, HEAD_WIDTH), "type.out": (HEAD_WIDTH, job["typeCount"])}
        if job["attends"]:
            shapes |= {f"attention.{part}": (width, joined) for part in ("query", "key", "value")}
            shapes |= {"attention.hidden": (joined, HEAD_WIDTH), "attention.out": (HEAD_WIDTH, 1)}
        return shapes

    def drop(self, x: Tensor) -> Tensor:
        return F.dropout(x, DROPOUT, self.is_training)

    def weight(self, name: str) -> Tensor:
        return self.tuned[name] if name in self.tuned else self.frozen[name]

    def linear(self, x: Tensor, name: str) -> Tensor:
        y = F.linear(x, self.weight(f"{name}.weight"), self.weight(f"{name}.bias"))
        if f"{name}.weight.up" not in self.tuned:
            return y
        return y + F.linear(F.linear(x, self.tuned[f"{name}.weight.down"]), self.tuned[f"{name}.weight.up"])

    def norm(self, x: Tensor, name: str) -> Tensor:
        scale, shift = (self.weight(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        return F.layer_norm(x, x.shape[-1:], scale, shift, self.job["epsilon"])

    def embed(self, ids: Tensor, lengths: list[int]) -> Tensor:
        """[sequences, longest] → [tokens, width], without the padding. Past its length, a sequence is a second segment."""
        sequence, position = (ids >= 0).nonzero(as_tuple=True)
        segment = (position >= torch.tensor(lengths, device=DEVICE)[sequence]).long()
        x = F.embedding(self.row_of[ids[sequence, position]], self.words)
        x = x + self.weight("embeddings.position_embeddings.weight")[position]
        x = x + F.embedding(segment, self.weight("embeddings.token_type_embeddings.weight"))
        return self.drop(self.norm(x, "embeddings"))

    def layers(self, numbers: range, x: Tensor, grid: Tensor, places: list[list[int]] | None = None) -> Tensor:
        """`grid` is [sequences, longest]: the row of x for each token, or -1.

        Gives [tokens, width], or only some places of each sequence, [sequences, places, width], in less time.
        """
        is_token = grid >= 0
        for layer in numbers:
            name, is_cut = f"encoder.layer.{layer}", places and layer == numbers[-1]
            rows = grid.clamp(min=0)
            key, value = (F.embedding(rows, self.linear(x, f"{name}.attention.self.{part}")) for part in ("key", "value"))
            x, grid = F.embedding(grid.gather(1, padded(places)) if is_cut else grid[is_token], x), grid_of(is_token)
            query = self.linear(x, f"{name}.attention.self.query")
            # [sequences, heads, tokens, head width]
            split = [
                part.unflatten(2, (self.job["heads"], -1)).transpose(1, 2)
                for part in (query if is_cut else F.embedding(grid.clamp(min=0), query), key, value)
            ]
            attended = F.scaled_dot_product_attention(*split, is_token[:, None, None]).transpose(1, 2).flatten(2)
            x = x + self.drop(self.linear(attended if is_cut else attended[is_token], f"{name}.attention.output.dense"))
            x = self.norm(x, f"{name}.attention.output")
            widened = F.gelu(self.linear(x, f"{name}.intermediate.dense"))
            x = self.norm(x + self.drop(self.linear(widened, f"{name}.output.dense")), f"{name}.output")
        return x

    @torch.no_grad()
    def read_apart(self, sequences: list[list[int]]) -> list[Tensor]:
        """The frozen layers' output for each sequence, [tokens, width]. It never changes, so it is kept."""
        was_training, self.is_training = self.is_training, False
        for key in {tuple(ids) for ids in sequences if tuple(ids) not in self.kept}:
            ids = padded([list(key)])
            with torch.autocast("cuda", enabled=False):
                x = self.layers(range(self.job["frozen"]), self.embed(ids, [len(key)]), grid_of(ids >= 0))
            self.kept[key] = x.half().cpu()
        self.is_training = was_training
        outputs = [self.kept[tuple(ids)] for ids in sequences]
        # Past the limit, the newest go: examples come in turn, so the oldest are as likely to be next.
        while len(self.kept) > MAX_KEPT:
            self.kept.popitem()
        return outputs

    def encode(self, firsts: list[list[int]], places: list[list[int]], seconds: list[list[int]] | None = None) -> Tensor:
        """The outputs at some places of each sequence, [sequences, places × width]. A second text loses its [CLS]."""

        def joined(of) -> Tensor:
            return padded([[*of(a), *of(b)[1:]] for a, b in zip(firsts, seconds)] if seconds else [[*of(a)] for a in firsts])

        if self.job["frozen"]:
            texts = list(dict.fromkeys(map(tuple, firsts + (seconds or []))))
            starts = dict(zip(texts, accumulate(map(len, texts), initial=0)))
            x = self.drop(self.perturbed(torch.cat(self.read_apart(texts)).to(DEVICE).float()))
            grid = joined(lambda ids: range(starts[tuple(ids)], starts[tuple(ids)] + len(ids)))
        else:
            ids = joined(list)
            x, grid = self.perturbed(self.embed(ids, [len(first) for first in firsts])), grid_of(ids >= 0)
        return self.layers(range(self.job["frozen"], self.job["layers"]), x, grid, places).flatten(1)

    def perturbed(self, x: Tensor) -> Tensor:
        """For FGM. A first pass notes its inputs, and a second one gets a push for each."""
        if self.pushes:
            return x + self.pushes.pop(0)
        if self.job["fgm"] and self.is_training:
            x.requires_grad_().retain_grad()
            self.inputs.append(x)
        return x

    def pooled(self, side: str, items: list) -> Tensor:
        """[items, 2 × width] for texts: the means of all tokens and of the mention's. For entities, only the first."""
        if side == "entity":
            return torch.stack([x.float().mean(0) for x in self.read_apart(items)]).to(DEVICE)
        texts = zip(self.read_apart([item["ids"] for item in items]), (item["span"] for item in items))
        return torch.stack([torch.cat([x.float().mean(0), x[a : b + 1].float().mean(0)]) for x, (a, b) in texts]).to(DEVICE)

    def affinity(self, examples: list[dict], owners: list[int], entities: list[list[int]]) -> Tensor:
        """[pairs]: a product of what the frozen layers make of each side. Attention alone takes far longer to learn one."""

        def projected(side: str, items: list) -> Tensor:
            x = self.weight(f"affinity.{side}.scale") * (self.pooled(side, items) - self.weight(f"affinity.{side}.mean"))
            return self.linear(F.dropout(x, AFFINITY_DROPOUT, self.is_training), f"affinity.{side}")

        text, entity = projected("text", examples), projected("entity", entities)
        return (text[owners] * entity).float().sum(1) / math.sqrt(AFFINITY_WIDTH)

    def start_affinity(self) -> dict[str, Tensor]:
        """Standardises both sides, and projects them alike: so it starts as the similarity of text and description."""
        shared = torch.randn(AFFINITY_WIDTH, self.words.shape[1]) / math.sqrt(self.words.shape[1])
        weights = {"text": torch.cat([shared, torch.zeros_like(shared)], 1), "entity": shared}
        tensors = {}
        for side, items in (("text", self.job["links"] or self.job["types"]), ("entity", self.job["entities"])):
            deviation, mean = torch.std_mean(self.pooled(side, items[:: 1 + len(items) // SAMPLE]), 0, correction=0)
            self.frozen[f"affinity.{side}.mean"] = mean.half().float()
            self.frozen[f"affinity.{side}.scale"] = (1 / (deviation + 0.01)).half().float()
            tensors |= {f"affinity.{side}.weight": weights[side], f"affinity.{side}.bias": torch.zeros(AFFINITY_WIDTH)}
        return tensors

    def cls(self, sequences: list[list[int]]) -> Tensor:
        return self.encode(sequences, [[0]] * len(sequences))

    def head(self, x: Tensor, name: str) -> Tensor:
        return self.linear(self.drop(F.relu(self.linear(x, f"{name}.hidden"))), f"{name}.out").float()

    def type_logits(self, examples: list[dict]) -> Tensor:
        places = [[0, *example["span"]] for example in examples]
        return self.head(self.encode([example["ids"] for example in examples], places), "type")

    def link_logits(self, examples: list[dict], options: list[list[int]]) -> dict[str, Tensor]:
        """Each is [pairs], for every example with each of its options."""
        owners = [i for i, own in enumerate(options) for _ in own]
        entities = [self.job["entities"][option] for own in options for option in own]
        places = [[0, *examples[i]["span"]] if self.job["readsSpan"] else [0] for i in owners]
        logits = {"match": self.head(self.encode([examples[i]["ids"] for i in owners], places, entities), "link")[:, 0]}
        if self.job["frozen"]:
            logits["match"] = logits["match"] + self.affinity(examples, owners, entities)
        if self.job["attends"]:
            mention, entity = self.cls([example["masked"] for example in examples])[owners], self.cls(entities)
            # [pairs, heads, head width]: the heads attend to each other.
            query, key, value = (
                self.linear(x, f"attention.{part}").unflatten(1, (TYPE_HEADS, -1))
                for part, x in (("query", mention), ("key", entity), ("value", entity))
            )
            attended = F.scaled_dot_product_attention(query, key, value).flatten(1)
            logits["type"] = self.head(F.layer_norm(attended, attended.shape[1:]), "attention")[:, 0]
        return logits


def link_loss(model: Model, batch: list[dict]) -> Tensor:
    options = [example["drawn"] for example in batch]
    is_drawn = padded(options) >= 0
    is_gold = padded([[int(option == example["gold"]) for option in example["drawn"]] for example in batch]) > 0
    logits = model.link_logits(batch, options)
    loss = F.binary_cross_entropy_with_logits(logits["match"], is_gold[is_drawn].float())
    if "type" in logits:
        rows = torch.full(is_drawn.shape, -math.inf, device=DEVICE).masked_scatter(is_drawn, logits["type"])
        loss = loss - rows.log_softmax(1)[is_gold].sum() / len(batch)
    return loss


def type_loss(model: Model, batch: list[dict]) -> Tensor:
    """Any of a mention's gold types is right."""
    golds = padded([example["types"] for example in batch])
    shares = model.type_logits(batch).log_softmax(1).gather(1, golds.clamp(min=0))
    return -shares.masked_fill(golds < 0, -math.inf).logsumexp(1).mean()


def with_negatives(example: dict, count: int, rng: random.Random) -> dict:
    """Draws without replacement, each rival by its odds."""
    keyed = sorted((rng.random() ** (1 / odds), rival) for rival, odds in example["rivals"])
    gold = [] if example["gold"] is None else [example["gold"]]
    return example | {"drawn": gold + [rival for _, rival in keyed[-count:]]}


def steps_of(job: dict, epoch: int) -> list[tuple]:
    """One epoch's batches, with new negatives. The two tasks take turns, spread evenly if one has more."""
    rng, size, steps = random.Random(f"{job['seed']} {epoch}"), job["batch"], []
    links = [with_negatives(example, job["negatives"], rng) for example in job["links"]]
    for loss, examples in ((link_loss, links), (type_loss, list(job["types"]))):
        rng.shuffle(examples)
        steps += [(at / len(examples), loss, examples[at : at + size]) for at in range(0, len(examples), size)]
    return [step[1:] for step in sorted(steps, key=lambda step: step[0])]


def add_gradients(model: Model, loss_of, batch: list[dict]) -> float:
    def backward() -> float:
        with torch.autocast("cuda", torch.bfloat16, enabled=DEVICE == "cuda" and torch.cuda.is_bf16_supported()):
            loss = loss_of(model, batch)
        loss.backward()
        return loss.item()

    loss = backward()
    if model.job["fgm"]:
        # The same batch again, with the input of the layers that learn pushed the way that hurts most.
        model.pushes = [FGM_NORM * x.grad / x.grad.norm().clamp(min=1e-12) for x in model.inputs]
        model.inputs = []
        backward()
    return loss


def write_whole(path: Path, write) -> None:
    part = path.with_suffix(".part")
    write(part)
    os.replace(part, path)


def train(model: Model, checkpoint: Path) -> None:
    job, parameters = model.job, list(model.tuned.values())
    optimiser = torch.optim.AdamW(parameters, weight_decay=0.01)
    done, per_epoch, saved_at = 0, len(steps_of(job, 0)), time.monotonic()
    total = per_epoch * job["epochs"]
    if checkpoint.exists():
        state = torch.load(checkpoint, DEVICE, weights_only=True)
        done = state["done"]
        optimiser.load_state_dict(state["optimiser"])
        for name, value in state["tuned"].items():
            model.tuned[name].data = value.data
    for epoch in range(done // per_epoch, job["epochs"]):
        for loss_of, batch in steps_of(job, epoch)[done % per_epoch :]:
            # Seeded by the step, so that a resumed run ends as an unbroken one does.
            torch.manual_seed(job["seed"] * total + done)
            optimiser.param_groups[0]["lr"] = job["rate"] * min((done + 1) / (WARM_UP * total), 1 - done / total)
            optimiser.zero_grad()
            loss = add_gradients(model, loss_of, batch)
            if not math.isfinite(loss):
                sys.exit(f"the loss is {loss} at step {done}; try a lower learning rate")
            nn.utils.clip_grad_norm_(parameters, 1.0)
            optimiser.step()
            done += 1
            if done % per_epoch == 0 or time.monotonic() - saved_at > CHECKPOINT_SECONDS:
                state = {"done": done, "tuned": model.tuned, "optimiser": optimiser.state_dict()}
                write_whole(checkpoint, lambda path: torch.save(state, path))
                saved_at = time.monotonic()
            print(f"step {done}/{total} on {DEVICE}, epoch {epoch + 1}, loss {loss:.4f}", flush=True)


@torch.no_grad()
def scores_of(model: Model, check: dict) -> dict[str, list[float]]:
    """What the ONNX graph and the heads in TypeScript must give too."""
    if "options" not in check:
        return {"types": model.type_logits([check])[0].tolist()}
    return {name: logits.tolist() for name, logits in model.link_logits([check], [check["options"]]).items()}


def main(folder: Path) -> None:
    job = json.loads((folder / "job.json").read_text())
    torch.manual_seed(job["seed"])
    model = Model(load_file(folder / "start.safetensors"), job)
    checkpoint = folder / f"checkpoint-{job['key']}.pt"
    train(model, checkpoint)

    learnt = model.tuned | {name: value for name, value in model.frozen.items() if name.startswith("affinity.")}
    halves = {name: value.detach().half() for name, value in learnt.items()}
    model.tuned, model.is_training = {name: value.float() for name, value in halves.items()}, False
    device = torch.cuda.get_device_name() if DEVICE == "cuda" else DEVICE
    result = {"key": job["key"], "device": device, "checks": [scores_of(model, check) for check in job["checks"]]}
    write_whole(folder / "tuned.safetensors", lambda path: save_file(halves, path))
    write_whole(folder / "result.json", lambda path: path.write_text(json.dumps(result)))
    checkpoint.unlink()


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)
