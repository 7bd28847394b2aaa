"""The loop, on Pydantic AI: the model calls tools until one of them ends the turn."""

import asyncio
from dataclasses import replace
from typing import Any

from pydantic import TypeAdapter
from pydantic_ai import Agent, RunContext, UsageLimits
from pydantic_ai.exceptions import AgentRunError
from pydantic_ai.messages import ModelMessage, ModelResponse
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.models.wrapper import WrapperModel
from pydantic_ai.settings import ModelSettings
from pydantic_ai.tools import ToolDefinition
from pydantic_ai.toolsets import AbstractToolset, ToolsetTool

from geda.agent.turn import Turn
from geda.answers import Answer
from geda.models.messages import Unreadable

_ANY_ARGUMENTS: Any = TypeAdapter(dict[str, Any]).validator  # each tool checks its own
_MALFORMED = 3  # replies that are no call of a tool on offer


class _Tools(AbstractToolset[None]):
    def __init__(self, turn: Turn) -> None:
        self._turn = turn

    @property
    def id(self) -> str:
        return "geda"

    async def get_tools(self, ctx: RunContext[None]) -> dict[str, ToolsetTool[None]]:
        definitions = [
            ToolDefinition(
                name=tool.name,
                description=tool.description,
                parameters_json_schema=tool.schema,
                strict=False,
                sequential=True,
            )
            for tool in self._turn.tools()
        ]
        # Any function may be called, as one is right after `find_functions`. `_Offering` leaves these unsaid.
        offered = {own.name for own in definitions}
        others = [name for name in self._turn.bench.run.around.library if name not in offered]
        definitions += [ToolDefinition(name=name, sequential=True) for name in others]
        return {
            own.name: ToolsetTool(
                toolset=self, tool_def=own, max_retries=_MALFORMED, args_validator=_ANY_ARGUMENTS
            )
            for own in definitions
        }

    async def call_tool(
        self, name: str, tool_args: dict[str, Any], ctx: RunContext[None], tool: ToolsetTool[None]
    ) -> str:
        return await asyncio.to_thread(self._turn.call, name, tool_args)


class _Offering(WrapperModel):
    """Tells the model only of the tools on offer, which are those with a description."""

    async def request(
        self,
        messages: list[ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
    ) -> ModelResponse:
        offered = [tool for tool in model_request_parameters.function_tools if tool.description]
        asked = replace(model_request_parameters, function_tools=offered)
        return await self.wrapped.request(messages, model_settings, asked)


async def work(model: Model, turn: Turn, instructions: str, briefing: str) -> Answer:
    agent = Agent(
        _Offering(model), instructions=instructions, toolsets=[_Tools(turn)], retries=_MALFORMED, name="GEDA"
    )
    try:
        async with agent.iter(briefing, usage_limits=UsageLimits(request_limit=None)) as run:
            async for node in run:
                if turn.answer:
                    return turn.answer
                if Agent.is_model_request_node(node):
                    turn.next_reply()
            assert run.result
    except AgentRunError:
        raise Unreadable("The model's replies were no calls of GEDA's tools; try a larger model.") from None
    return turn.answer or await asyncio.to_thread(turn.in_words, run.result.output)
