"""The config section for uploaded files."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from agenthub.core.plan import Model

MIB = 1024 * 1024
MediaPattern = Annotated[
    str, StringConstraints(strip_whitespace=True, to_lower=True, pattern=r"^\s*[\w.+-]+/(\*|[\w.+-]+)\s*$")
]
CodePage = Literal[
    "cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874", "cp932", "gbk", "cp949",
    "cp950",
]  # fmt: skip


class FilesConfig(Model):
    attachments: bool = Field(default=True, description="Let messages carry files")
    max_file_bytes: int = Field(default=10 * MIB, ge=1, le=20 * MIB, description="The largest file on a message")
    max_files: int = Field(default=10, ge=1, le=100, description="How many files one conversation may hold")
    allowed_types: tuple[MediaPattern, ...] = Field(
        default=(), description="What messages may carry, such as application/pdf or image/*; empty allows all"
    )
    retention_days: float = Field(default=30, ge=1, le=36_500, description="How long a conversation's files are kept")
    max_total_mb: int = Field(default=1000, ge=1, le=10**7, description="The room that all files may take together")
    prompt_chars: int = Field(
        default=6000, ge=1000, le=200_000, description="How much of the files' text a model is shown in one turn"
    )
    code_page: CodePage = Field(
        default="cp1252", description="How text that is not Unicode is read: cp1252 is Western, cp1254 Turkish"
    )
    export: bool = Field(default=True, description="Let conversations be downloaded")
    export_tools: bool = Field(default=True, description="Let a download include the calls behind each answer")
