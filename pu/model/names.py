"""When two names, of entities or of fields, are the same name."""

import unicodedata

OWNER_NAMES = ("me", "myself", "我")

# Each row is one field. The index files claims under the first name, so a change here needs a new index stamp.
_FIELDS = (
    "employer, company, works at, workplace, 公司, 雇主, 单位, 工作单位",
    "role, title, job, job title, position, occupation, 职位, 职务, 职业, 岗位",
    "city, lives in, current city, residence, 城市, 居住地, 所在城市, 现居地",
    "address, home address, 地址, 住址",
    "hometown, home town, 家乡, 老家, 籍贯",
    "country, 国家",
    "birthday, birth date, birthdate, date of birth, dob, 生日, 出生日期",
    "phone, phone number, telephone, tel, 电话, 电话号码, 手机号",
    "email, e mail, email address, 邮箱, 电子邮件",
    "website, homepage, 网站",
    "school, 学校",
    "spouse, 配偶",
    "nickname, 昵称",
    "age, 年龄",
    "nationality, 国籍",
    "allergy, allergies, 过敏, 过敏原",
    "relationship, relation, 关系",
)
FIELD_NAMES = {names[0]: names for names in (row.split(", ") for row in _FIELDS)}
_CANONICAL = {name: first for first, names in FIELD_NAMES.items() for name in names}


def name_key(name: str) -> str:
    """Case, width and spacing do not tell two names apart. Accents do."""
    return " ".join((name if name.isascii() else unicodedata.normalize("NFKC", name)).casefold().split())


def field_key(field: str) -> str:
    key = name_key(field.replace("_", " ").replace("-", " ")) or field
    return _CANONICAL.get(key, key)


def edit_distance(first: str, second: str, most: int) -> int:
    """Insertions, deletions, changes and swaps between two words, or `most + 1` if it is more than `most`."""
    if abs(len(first) - len(second)) > most or len(set(first) ^ set(second)) > 2 * most:
        return most + 1
    above = before = list(range(len(second) + 1))
    for row, a in enumerate(first, 1):
        current = [row]
        for column, b in enumerate(second, 1):
            cost = min(above[column] + 1, current[-1] + 1, above[column - 1] + (a != b))
            if row > 1 and column > 1 and a == second[column - 2] and b == first[row - 2]:
                cost = min(cost, before[column - 2] + 1)
            current.append(cost)
        before, above = above, current
    return min(above[-1], most + 1)
