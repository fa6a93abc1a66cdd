/** By the title of each one's article. Prose seldom links a degree, and calls it by a common noun or by initials. */
export const DEGREES: Record<string, string[]> = {
  "Associate's degree": ["associate's degree", 'associate degree'],
  "Bachelor's degree": ["bachelor's degree", 'bachelors degree', 'undergraduate degree'],
  'Bachelor of Arts': ['B.A.', 'A.B.', 'BA'],
  'Bachelor of Science': ['B.S.', 'B.Sc.', 'BSc', 'BS'],
  'Bachelor of Laws': ['LL.B.', 'LLB'],
  "Master's degree": ["master's degree", 'masters degree'],
  'Master of Arts': ['M.A.'],
  'Master of Science': ['M.S.', 'M.Sc.', 'MSc'],
  'Master of Business Administration': ['M.B.A.', 'MBA'],
  'Master of Laws': ['LL.M.', 'LLM'],
  Doctorate: ['doctorate', 'doctoral degree'],
  'Doctor of Philosophy': ['Ph.D.', 'Ph.D', 'PhD', 'D.Phil.', 'DPhil'],
  'Doctor of Medicine': ['M.D.'],
  'Medical degree': ['medical degree'],
  'Juris Doctor': ['J.D.'],
  'Law degree': ['law degree'],
};
