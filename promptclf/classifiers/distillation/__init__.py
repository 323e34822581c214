"""A prompted model teaches a small one."""

from promptclf.classifiers.distillation.distiller import Distiller
from promptclf.classifiers.distillation.lesson import Lesson, Taught

__all__ = ["Distiller", "Lesson", "Taught"]
