# ruff: noqa: E501
import asyncio

import pytest

from agenthub.sandbox.process import CallReply, Job, Sandbox

TYPESCRIPT = {
    "enum E { A, B = 5, C, D = B | 2, 'e f' = 'x', default = 9, } data.v = [E.C, E[5], E.D, E['e f'], E.default, E.x]": [6, "B", 7, "x", 9, None],
    "const enum E { A = 1 } const enum E { B = 2 } { enum F { X = 3 } } { enum F { Y } data.v = [E.A, E.B, F] }": [1, 2, {"0": "Y", "Y": 0}],
    "function id<T extends object = {}>(x: T, y?: number): T { return x } data.v = id<number[]>([1])": [1],
    "const a = { n: 1 } as const satisfies { n: number }; let b!: number; b = a!.n!; data.v = <number>b": 1,
    "interface A { n: number }\ntype B<T> = T extends A ? 1 : 2\ndeclare const z: B<A>\ndata.v = typeof z": "undefined",
    "function f(a: string): string;\nfunction f(a: number): number;\nfunction f(this: void, a: any) { return a }\ndata.v = f(2)": 2,
    "abstract class A<T> implements I { abstract f(): T; declare n: number; [key: string]: unknown\n"
    " constructor(protected readonly a: number, public b = 2) {} }\n"
    "class B extends A<number> { private static c?: number = 3\n d!: string\n g(): void;\n g() {}\n"
    " constructor(readonly e: number) { super(1)\n this.d = `${this.e}` }\n override f(): number { return B.c! } }\n"
    "const b = new B(4); data.v = [b.a, b.b, b.f(), b.e, b.d, 'n' in b]": [1, 2, 3, 4, "4", False],
    "const f = async <\nT,>(x: T): Promise<{\n x: T\n}> => <any>{ x }; data.v = await f<number>(1)": {"x": 1},
    "const a = 1 as number\n;[data.v] = [a]\nlet b: number\n(() => data.v++)()": 2,
    "const is = (x: unknown): x is string => typeof x === 'string'; try { throw 'é' } catch (e: unknown) { data.v = is(e) && e }": "é",
    "namespace N { export let n = 1; export type T = 1; export function up() { n++ } export enum E { A } export namespace M { export const m = 3 } }\n"
    "N.up(); data.v = [N.n, N.E.A, N.M.m]": [2, 0, 3],
    "import type { A } from 'a'; export const a = 1; export interface B {} export {}; data.v = a": 1,
    "\ufeff// «note»\r\nconst a: 'ü' = 'ü'\r\ndata.v = a // end": "ü",
    "const a = 1, b = 2; data.v = [a < b, !a, a ? b : a, `${a as number}`, new Map<string, number>().size]": [True, False, 2, "1", 0],
    "data.v = [new Date().getHours(), Date.now(), new Date(5).getTime(), new Date() instanceof Date]": [1, 1000, 5, True],
    "const f = async <T>\n(x: T)\n: Promise<T> => x, g = () => <const>{ a: 1 }.a\nfunction h() { return <number>\n2 }\n"
    "const { length } = <number[]>[0]!\ndata.v = [await f(0), g(), h(), length]": [0, 1, 2, 1],
    "let kept: any; const start = () => kept = Promise.reject(1)\nstart()\nawait echo(); try { await kept } catch (e) { data.v = e }\n"
    "start().catch(() => {}); start(); kept.then(null, () => {})": 1,
    "data.v = await echo({ target: { without: [{ name: undefined }] }, place: undefined, other: undefined })": {"target": {"without": [{"name": None}]}, "place": None},
    "data.v = await echo({ target: undefined })": {"target": None},
    "class A extends Error { n = 1 // a\n constructor(public code: number) { super('a') // b\n } }\n"
    "namespace N { export const n = 2 // c\n } // d\nenum E { A = 3 // e\n } // f\nlet b: number // g\n"
    "(b = 4) // h\ndata.v = [new A(1).code, N.n, E.A, b]": [1, 2, 3, 4],
    "data.v = [typeof process, typeof require, typeof fetch, typeof std, typeof os, typeof setTimeout].join('')": "undefined" * 6,
    "data.v = await eval('imp' + 'ort(\"os\")').catch((error: Error) => error.name)": "ReferenceError",
}  # fmt: skip
FAULTS = {
    "enum E {\nA,\n}\ninterface I {\n}\nconst a: E = null!;\na.b.c": ("runtime", 7, "TypeError"),
    "const a = 1;\nconst b = ;\nconst c = 2;": ("syntax", 2, "SyntaxError"),
    "const a = 1;\nif (a) {\n  a(1;\n}": ("syntax", 3, "SyntaxError"),
    "let a;\n\nlet a;": ("syntax", 3, "redefinition"),
    "})(); (() => {": ("syntax", 1, "SyntaxError"),
    "\nimport fs from 'fs'": ("syntax", 2, "cannot import"),
    "await import('os')": ("syntax", 1, "cannot import"),
    "await echo();\nthrow new Error('mine')": ("runtime", 2, "Error: mine"),
    "throw null": ("runtime", 1, "null"),
    "await echo();\nthrow 'mine' as string // why": ("runtime", 2, "mine"),
    "async function main() {\nawait echo();\n(null as any).a\n}\nmain()": ("runtime", 3, "TypeError"),
    "void (async () => {\nthrow new Error('mine') })(); await new Promise(() => {})": ("runtime", 2, "mine"),
    "[1].forEach(async () => {\nawait echo();\nthrow new Error('mine') })": ("runtime", 3, "mine"),
    "await echo();\nconst { a } = data.missing": ("runtime", 2, "TypeError"),
    "\n\nJSON.parse('{')": ("runtime", 3, "JSON"),
    "\nawait echo({ brightness: 0 / 0 })": ("runtime", 2, "brightness is NaN"),
    "data.self = data": ("runtime", None, "data cannot be written as JSON"),
    "let a: any = data; for (let i = 0; i < 500; i++) a = a.a = {}": ("runtime", None, "nested too deeply"),
    "\nfor (;;) try { for (;;); } catch {}": ("limit", None, "time limit"),
    "const a = []; for (;;) a.push(new Uint8Array(1e6).fill(1))": ("limit", 1, "memory limit"),
    "let a: any = null; for (;;) a = [a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a]": ("limit", ..., "memory limit"),
    "\nconst f = (): number => f() + 1; f()": ("limit", 2, "stack limit"),
    "await new Promise(() => {})": ("limit", None, "never settles"),
    "for (;;) console.log('x')": ("limit", 1, "output limit"),
    "try { console.log('x'.repeat(1e6)) } catch {} await echo()": ("limit", 1, "output limit"),
    "data.v = 'x'.repeat(1e6)": ("limit", None, "256 KB of data"),
    "for (;;) await echo()": ("limit", 1, "500 calls"),
    "for (;;) echo()": ("limit", 1, "500 calls"),
    "await echo({ text: 'x'.repeat(1e6) })": ("limit", 1, "input limit"),
}


@pytest.fixture
async def run(socket_enabled):
    async def echo(wanted):
        return CallReply(2000, wanted.input, None)

    sandbox = Sandbox()
    yield lambda source: sandbox.run(
        Job(source=source, data={}, functions=["echo"], now_ms=1000, zone="Europe/Berlin"), echo
    )
    await sandbox.aclose()


async def test_typescript_runs_and_no_script_meets_another(run, subtests):
    for source, expected in TYPESCRIPT.items():
        with subtests.test(source):
            ending = await run(source)
            assert (ending.failure, ending.data) == (None, {"v": expected})
    await run("globalThis.left = 1; Array.prototype.left = 1")
    assert (await run("data.v = typeof left + typeof [].left")).data == {"v": "undefinedundefined"}
    ending = await run(
        "console.log('a', 1, { b: new Set([2]) }); await echo(); console.warn(new Error('c'), Date.now())"
    )
    assert [(one.level, one.message) for one in ending.console] == [("log", 'a 1 {"b":[2]}'), ("warn", "Error: c 2000")]


async def test_a_fault_names_its_line_and_its_limit(run, subtests):
    spinning = asyncio.create_task(run("for (;;) await 0"))
    for source, (kind, line, words) in FAULTS.items():
        with subtests.test(source):
            failure = (await run(source)).failure
            assert words in failure.message
            assert (failure.kind, failure.line if line is not ... else ...) == (kind, line)
    assert (await spinning).failure.code == "time"
