"""promptclf tasks, and promptclf methods"""

from typing import Annotated

from typer import Argument

from promptclf.cli.terminal import count, say


def tasks(name: Annotated[str | None, Argument(help="A task to check and print, by name or path.")] = None) -> None:
    """List the built-in tasks, or show one."""
    from promptclf.prompt_files import built_in, find, read_source
    from promptclf.task import Task

    if name:
        Task.load(name)
        say(read_source(find("task", name)).removesuffix("\n"))
        return
    for task in map(Task.load, built_in("task")):
        kind = f"{'any' if task.multi_label else 'one'} of {count(len(task.labels), 'label')}"
        say(f"{task.name:<16} {kind:<18} {task.question}" + f" ({', '.join(task.inputs)})" * (len(task.inputs) > 1))


def methods(name: Annotated[str | None, Argument(help="A method to check and print, by name or path.")] = None) -> None:
    """List the built-in prompting methods, or show one."""
    from promptclf.prompt_files import built_in, read_source
    from promptclf.prompting.method import Method

    if name:
        say(read_source(Method(name).path).removesuffix("\n"))
        return
    for method in map(Method, built_in("method")):
        say(f"{method.name:<17} {method.summary}")
