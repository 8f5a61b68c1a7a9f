// Answers the request `changes`, by which two builds are compared. changes.py joins the answers of several pages.

const WORK_A_READING = 2000;
const WORK_A_VALUE = 2;
const variablesTold = new Map();
let isFirstReading = true;

function readChanges() {
  return undisturbed(() => {
    effort.work = WORK_A_READING;
    const [survey, leftOut] = [once(surveyObjects), Object.create(null)];
    const reading = readAll(survey, leftOut);
    effort.work += WORK_A_VALUE * reading.values().reduce((sum, { values }) => sum + values.size, survey().work);
    const variables = { ...changeTo(reading, variablesTold, variablesTold), left_out: leftOut, is_first: isFirstReading };
    isFirstReading = false;
    function holderOf(object) {
      if (!isObject(object)) return "";
      const key = survey().instances.get(object)?.key;
      return reading.has(key) ? key : holderOf(["parent", "parentContainer", "scene"].map((link) => storedIn(object, link)).find(isObject));
    }
    const scenery = sceneryChange(holderOf);
    noteSounds();
    return JSON.stringify({ variables, scenery, sounds: heard.splice(0), draws: `${draws.digest} ${draws.count}`, work: Math.round(effort.work) });
  });
}
