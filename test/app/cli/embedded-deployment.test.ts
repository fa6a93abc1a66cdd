import { describe } from 'vitest';
import { scratchFolder } from '../../support/scratch.js';
import { deploymentContract } from './deployment.contract.js';

describe('the embedded default', () => deploymentContract(async () => ({ data: scratchFolder() })));
