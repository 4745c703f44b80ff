"""Words that carry grammar rather than subject matter. The lists are model-written."""

ENGLISH = """
a about above across after again against ago all almost along already also although always am among an and
another any anyone anything are aren't around as at away be because been before behind being below between
beyond both but by can can't cannot could couldn't did didn't do does doesn't doing don't done down during
each either else enough etc even ever every everyone everything few for from further get gets got had hadn't
has hasn't have haven't having he he'd he'll her here hers herself him himself his how however i i'd i'll i'm
i've if in indeed inside instead into is isn't it it'll its itself just least less let like made make makes
many may me might more most much must my myself near neither never no nobody none nor not nothing now of off
often on once one only onto or other others otherwise our ours ourselves out over own per perhaps quite rather
really said same say says several shall she she'd she'll should shouldn't since so some someone something
sometimes soon still such than that the their theirs them themselves then there thereby therefore these they
they'd they'll they're they've this those though through throughout thus to together too toward towards under
unless until up upon us very via was wasn't we we'd we'll we're we've well were weren't what whatever when
whenever where whereas wherever whether which while who whoever whom whose why will with within without won't
would wouldn't yet you you'd you'll you're you've your yours yourself yourselves
"""

CHINESE = """
的 地 得 了 着 过 之 所 吗 呢 吧 啊 呀 啦 哦 噢 哈 嘛 么 哇 呗 哎 唉 嗯 哈哈
我 你 您 他 她 它 咱 我们 你们 他们 她们 它们 咱们 自己 大家 人家 别人 其 其他 其它 其中
这 那 此 该 各 每 某 哪 谁 啥 这个 那个 这些 那些 这样 那样 这么 那么 这里 那里 这种 那种 这是 这次 这家
什么 怎么 怎样 怎么样 如何 为什么 哪里 哪些 多少 一 一个 一些 一种 一样 一下 一点 一直 一次
一份 有点 有些 个 些 点
是 有 在 为 被 把 让 给 对 向 从 到 于 以 由 比 跟 同 和 与 及 或 而 并 且 但 则 即 若 如 因 按 用 将 等 等等
上 下 中 里 内 后 前 时 来 去 说 要 会 能 可 应 做 之后 之前 以后 以前 之间 之一 以上 以下 时候 的话
不 没 无 别 未 没有 不是 不会 不能 不要 也 都 就 还 又 再 才 只 很 太 更 最 挺 真 较 已 却 便 多 正 仍
就是 还是 还有 只是 只有 只要 也是 都是 真是 真的 非常 特别 十分 比较 已经 正在 曾经 总是 往往 常常 仍然
可以 可能 能够 应该 需要 进行 成为 作为 通过 根据 关于 对于 由于 为了 除了 随着 按照 以及 或者 并且 而且
但是 可是 不过 然而 虽然 尽管 因为 所以 因此 于是 如果 即使 无论 不管 然后 同时 另外 此外 不仅 甚至
而是 从而 以便
"""

STOP_WORDS = frozenset((ENGLISH + CHINESE).split())


def is_stop_word(word: str) -> bool:
    """A listed word, a number or a lone Latin letter."""
    return word in STOP_WORDS or word.isdigit() or (len(word) == 1 and word.isascii())
