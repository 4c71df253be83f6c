/** Whether tests take every case, as before a release, or a sample. Tests that cannot load the library's source ask too. */
export const ALL_CASES = process.env.TEST_ALL_CASES === '1';
