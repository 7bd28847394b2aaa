"""Which Python kernel the settings ask for."""

from geda.plans.sandboxes.python import Kernel, PythonSandbox
from geda.progress import Progress
from geda.settings import Settings


def python_sandbox(settings: Settings, progress: Progress) -> PythonSandbox | None:
    """Local Python needs someone to approve it, so a formula or a batch has none."""
    if settings.code != "python" or not (settings.gateway_url or progress.approve):
        return None

    def start(progress: Progress) -> Kernel:
        if settings.gateway_url:
            from geda.plans.sandboxes.gateway_kernel import GatewayKernel

            return GatewayKernel(settings, progress)
        from geda.plans.sandboxes.local_kernel import LocalKernel

        return LocalKernel(settings.code_memory_mb)

    return PythonSandbox(start, settings.code_seconds, needs_approval=not settings.gateway_url)
