// The calendar that leads into the journal. Only years with a capture are drawn, so one stray date adds one row.
// A period is written as the server gives it: "2023", "2023-05" or "2023-05-08".
const SHADES = 4;
const A_MONDAY = "2024-01-01";
const DATE_FORMATS = {
  year: { year: "numeric" },
  month: { year: "numeric", month: "long" },
  day: { year: "numeric", month: "long", day: "numeric", weekday: "long" },
};

const yearOf = (period) => period.slice(0, 4);
const monthOf = (period) => period.slice(0, 7);
const unitOf = (period) => Object.keys(DATE_FORMATS)[period.split("-").length - 1];
const captureCount = (number) => (number === 1 ? t("1 capture") : t("{0} captures", formatCount(number)));
const countsByPeriod = (periods) => new Map(periods.map(({ period, captures }) => [period, captures]));
const oneTo = (last) => Array.from({ length: last }, (_, index) => index + 1);

// JavaScript reads such a date as midnight in UTC, so it is written out in UTC too.
function periodName(period, format = DATE_FORMATS[unitOf(period)]) {
  return new Date(period).toLocaleDateString(language() === "zh" ? "zh-CN" : "en-GB", { ...format, timeZone: "UTC" });
}

// The cells of some days or months. One with captures is a link, and is darker the more it has.
function calendarCells(periods, textOf, counts, { filter, current }) {
  const most = Math.max(...counts.values());
  return periods.map((period) => {
    const captures = counts.get(period);
    if (!captures) return h("span.cell", { "aria-hidden": "true" }, textOf(period));
    const description = `${periodName(period)}: ${captureCount(captures)}`;
    return h(`a.cell.shade-${Math.ceil(SHADES * Math.sqrt(captures / most))}`, {
      href: address("journal", { ...filter, since: period }),
      title: description,
      "aria-label": description,
      "aria-current": period === current && "date",
      "data-period": period,
      "data-count": formatCount(captures),
    }, textOf(period));
  });
}

function monthGrid(year, months, options = {}) {
  const periods = oneTo(12).map((month) => `${year}-${twoDigits(month)}`);
  const shortName = (period) => periodName(period, { month: "short" });
  return h("div.months", {}, calendarCells(periods, shortName, countsByPeriod(months), options));
}

// Weeks begin on Monday.
function dayGrid({ month, days }, options = {}) {
  const lastDay = new Date(month);
  lastDay.setUTCMonth(lastDay.getUTCMonth() + 1, 0);
  const daysSinceMonday = (new Date(month).getUTCDay() + 6) % 7;
  const periods = oneTo(lastDay.getUTCDate()).map((day) => `${month}-${twoDigits(day)}`);
  const weekdays = oneTo(7).map((day) => periodName(`${monthOf(A_MONDAY)}-${twoDigits(day)}`, { weekday: "narrow" }));
  return h("div.month", {},
    h("h3", {}, periodName(month)),
    h("div.days", {},
      weekdays.map((name) => h("small", { "aria-hidden": "true" }, name)),
      oneTo(daysSinceMonday).map(() => h("span")),
      calendarCells(periods, (period) => Number(period.slice(-2)), countsByPeriod(days), options)));
}

const yearsOf = ({ months }) => [...new Set(months.map(({ period }) => yearOf(period)))];

function undatedLink({ undated }, filter) {
  const text = t("{0} undated", formatCount(undated));
  return undated > 0 && h("p.undated", {}, link("journal", { ...filter, undated: 1 }, text));
}

// For the overview: every month of every year, oldest first, beside the days of the latest month.
function wholeCalendar(calendar) {
  const yearRow = (year) => h("div.year", {}, link("journal", { since: year }, year), monthGrid(year, calendar.months));
  return [
    calendar.month && h("div.whole-calendar", {}, h("div", {}, yearsOf(calendar).map(yearRow)), dayGrid(calendar)),
    undatedLink(calendar),
  ];
}

// For the journal's side: the years, one year's months, and one month's days.
function sideCalendar(calendar, filter, day) {
  if (!calendar.month) return undatedLink(calendar, filter);
  const year = yearOf(calendar.month);
  const yearLink = (one) => choiceLink("journal", { ...filter, since: one }, one, one === year);
  return [
    h("nav.choice", { "aria-label": t("Years") }, yearsOf(calendar).map(yearLink)),
    monthGrid(year, calendar.months, { filter, current: calendar.month }),
    dayGrid(calendar, { filter, current: day }),
    undatedLink(calendar, filter),
  ];
}
