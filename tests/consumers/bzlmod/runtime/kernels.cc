KERNEL(cpu, Add);
KERNEL(cpu, Conv);
KERNEL(cpu, Relu);
KERNEL(gpu, Add);
KERNEL(gpu, Conv);
