"""`--out`: the best adapter so far at the top, and under `run/` what resuming needs."""

import json
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from peft import get_peft_model_state_dict
from safetensors.torch import save

from ...schema.adapter import AdapterCard
from ...schema.errors import SettingsError
from ...schema.files import private_folder, write_private
from .config import Config
from .lessons import Material
from .sources import TRANSCRIBED

WEIGHTS = "adapter_model.safetensors"


class RunFolder:
    def __init__(self, out: Path) -> None:
        self.out, self.run = out, out / "run"
        self._settings, self._material = self.run / "settings.json", self.run / "material.json"

    def last_checkpoint(self) -> Path | None:
        """The trainer writes its state last, so a save that was cut short is passed over."""
        found = self.run.glob("checkpoint-*")
        for folder in sorted(found, key=lambda path: -int(path.name.rpartition("-")[2])):
            with suppress(OSError, ValueError):
                json.loads((folder / "trainer_state.json").read_bytes())
                return folder
        return None

    def refuse_to_overwrite(self, resume: bool) -> None:
        if self.last_checkpoint():
            if not resume:
                raise SettingsError(f"{self.out}: a run is here. Add --resume, or change --out.")
        elif not self._settings.exists() and any(self.out.glob("adapter_*")):
            raise SettingsError(f"{self.out}: an adapter is here, without its run. Change --out.")

    def begin(self, config: Config, data: str, processes: int) -> None:
        """Refuses to go on from a checkpoint with anything changed that would alter the losses."""
        now = config.decisive() | {"--data": data, "the number of processes": processes}
        before = json.loads(self._settings.read_bytes()) if self._settings.exists() else {}
        changed = [name for name, value in now.items() if before.get(name) != value]
        if changed and self.last_checkpoint():
            raise SettingsError(
                f"{self.out}: since the run began, these have changed: {', '.join(changed)}. "
                "Restore them, or change --out."
            )
        if changed:
            self.forget_material()
        private_folder(self.out)
        write_private(self._settings, json.dumps(now, indent=1))

    def material(self, prepare: Callable[[], Material]) -> Material:
        """Kept until the run ends: analysis is slow, and a teacher would not answer alike twice."""
        if not self._material.exists():
            write_private(self._material, prepare().model_dump_json(exclude_defaults=True))
        return Material.model_validate_json(self._material.read_bytes())

    def forget_material(self) -> None:
        self._material.unlink(missing_ok=True)
        shutil.rmtree(self.out / TRANSCRIBED, ignore_errors=True)

    def publish(self, model: Any, card: AdapterCard) -> None:
        """In float16, which is how vLLM holds it. Checkpoints keep float32."""
        card.save(self.out)
        lora = model.peft_config["default"].to_dict()
        lora |= {"inference_mode": True, "base_model_name_or_path": card.base_model}
        write_private(self.out / "adapter_config.json", json.dumps(lora, indent=1, default=sorted))
        weights = get_peft_model_state_dict(model, save_embedding_layers=False)
        halved = {name: weight.detach().half().cpu() for name, weight in weights.items()}
        write_private(self.out / WEIGHTS, save(halved, {"format": "pt"}))
