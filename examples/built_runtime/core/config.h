#pragma once

// No command line has this name: it follows from one that does.
#ifdef USE_MKL
#define HAVE_FFT 1
#endif
