import { GAP } from './marks.js';
import { ordinal } from './number-templates.js';
import type { Renderer, Renderers } from './template-call.js';

const US_STATES = new Map(
  (
    'AL Alabama,AK Alaska,AZ Arizona,AR Arkansas,CA California,CO Colorado,CT Connecticut,DE Delaware,FL Florida,' +
    'GA Georgia,HI Hawaii,ID Idaho,IL Illinois,IN Indiana,IA Iowa,KS Kansas,KY Kentucky,LA Louisiana,ME Maine,' +
    'MD Maryland,MA Massachusetts,MI Michigan,MN Minnesota,MS Mississippi,MO Missouri,MT Montana,NE Nebraska,' +
    'NV Nevada,NH New Hampshire,NJ New Jersey,NM New Mexico,NY New York,NC North Carolina,ND North Dakota,OH Ohio,' +
    'OK Oklahoma,OR Oregon,PA Pennsylvania,RI Rhode Island,SC South Carolina,SD South Dakota,TN Tennessee,TX Texas,' +
    'UT Utah,VT Vermont,VA Virginia,WA Washington,WV West Virginia,WI Wisconsin,WY Wyoming,' +
    'DC District of Columbia,PR Puerto Rico,GU Guam,AS American Samoa,VI United States Virgin Islands,' +
    'MP Northern Mariana Islands'
  )
    .split(',')
    .map((entry) => [entry.slice(0, 2), entry.slice(3)]),
);

const BILL_KINDS = new Map(
  Object.entries({
    hr: 'H.R.',
    h: 'H.R.',
    s: 'S.',
    hres: 'H.Res.',
    sres: 'S.Res.',
    hj: 'H.J.Res.',
    hjres: 'H.J.Res.',
    sj: 'S.J.Res.',
    sjres: 'S.J.Res.',
    hconres: 'H.Con.Res.',
    sconres: 'S.Con.Res.',
  }),
);

/** A third argument of one letter picks a shorter style of the same name; a longer one is the label. */
const district: Renderer = ({ args: [state = '', number = '', label = ''], links }) => {
  const seat = /^\d+$/.test(number) && Number(number) > 0 ? ordinal(String(Number(number))) : 'at-large';
  const title = `${US_STATES.get(state.toUpperCase()) ?? state}'s ${seat} congressional district`;
  return links.render(title, label.length > 1 ? label : undefined);
};

export const LINK_TEMPLATES: Renderers = {
  // The library loses the links of these two.
  ushr: district,
  'ill|interlanguage link|interlanguage link multi|illm': ({ args, named, links }) =>
    links.render(args[0] ?? '', named.get('lt')),
  // It adds an emoji, and links a country that it does not know to "undefined".
  'flag|flagcountry|flagu': ({ args, named, links }) => links.render(args[0] ?? '', named.get('name')),
  // It does not know the rest.
  'uscity|city-state': ({ args, links }) => links.render(args.slice(0, 2).join(', ')),
  usbill: ({ args: [, kind = '', number] }) => {
    const prefix = BILL_KINDS.get(kind.toLowerCase().replace(/[. ]/g, ''));
    return prefix && number ? `${prefix} ${number}` : GAP;
  },
  uspl: ({ args }) => `Pub.L. ${args.slice(0, 2).join('–')}`,
  'usc|uscsub': ({ args }) => args.slice(0, 2).join(' U.S.C. § '),
};
