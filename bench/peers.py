"""The peers that run in Python or R.

Arguments: a function below, a data file, a directory. Prints the seconds taken,
and leaves the result in the directory as peer.npy. Exits with 3 if the peer is
not installed.
"""
import itertools
import os
import subprocess
import sys
import time

function, data, directory = sys.argv[1:]
THREADS = int(os.environ["OMP_NUM_THREADS"])
AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"
ABSENT = 3


def timed(work):
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def fasta():
    records = [r.split("\n", 1) for r in ("\n" + open(data).read()).split("\n>")[1:]]
    return [h.split() for h, _ in records], ["".join(s.split()).upper() for _, s in records]


def windows(k):
    """Returns every window of standard letters, and the sequence that each is from."""
    seqs = fasta()[1]
    table = np.full(256, -1)
    table[list(AMINO_ACIDS.encode())] = range(20)
    codes = table[np.frombuffer(" ".join(seqs).encode(), np.uint8)]
    owner = np.repeat(range(len(seqs)), [len(s) + 1 for s in seqs])[: len(codes) - k + 1]
    words = np.lib.stride_tricks.sliding_window_view(codes, k)
    valid = (words >= 0).all(1)
    return words[valid], owner[valid], len(seqs)


def product(words, owner, n):
    from scipy import sparse

    keys = words @ 20 ** np.arange(words.shape[1])
    counts = sparse.csr_array((np.ones(len(keys)), (owner, keys)), (n, 20 ** words.shape[1]))
    return lambda: (counts @ counts.T).toarray()


def spectrum():
    return timed(product(*windows(3)))


def mismatch():
    words, owner, n = windows(5)

    def work():
        # Windows 0, 1 and 2 apart share 96, 20 and 2 neighbours, which these
        # weights give by the number of letters compared.
        total = np.zeros((n, n))
        for kept, weight in (5, 16), (4, 12), (3, 2):
            for columns in itertools.combinations(range(5), kept):
                total += weight * product(words[:, columns], owner, n)()
        return total

    return timed(work)


def standard_only(matrix, seqs):
    """Blanks the sequences with an X, which these peers let match itself."""
    odd = [i for i, s in enumerate(seqs) if s.strip(AMINO_ACIDS)]
    matrix[odd] = matrix[:, odd] = np.nan
    return matrix


def strkernels():
    from strkernels import SubsequenceStringKernel

    seqs = np.array(fasta()[1][:200])

    def up_to(k):
        return SubsequenceStringKernel(normalizer=None, maxlen=k, ssk_lambda=0.5)(seqs, seqs)

    seconds, matrix = timed(lambda: up_to(5))
    return seconds, standard_only(matrix - up_to(4), seqs)


def in_r(package, seqs, prepare, matrix):
    """Times an R expression for the matrix of the sequences, which are in x."""
    script = f"""if (!require({package}, quietly = TRUE)) quit(status = {ABSENT})
        x <- readLines(file("stdin"))
        {prepare}
        seconds <- system.time(m <- {matrix})[["elapsed"]]
        writeBin(c(seconds, as.matrix(m)), "{directory}/r.bin")"""
    status = subprocess.run(["Rscript", "-e", script], input="\n".join(seqs) + "\n", text=True).returncode
    if status:
        sys.exit(status)
    values = np.fromfile(directory + "/r.bin")
    return values[0], values[1:].reshape(len(seqs), -1)


def kernlab():
    seqs = fasta()[1][:200]
    kernel = 'k <- stringdot(type = "sequence", length = 5, lambda = 0.5, normalized = FALSE)'
    seconds, matrix = in_r("kernlab", seqs, kernel, "kernelMatrix(k, as.list(x))")
    return seconds, standard_only(matrix, seqs)


def kebabs_spectrum():
    return in_r("kebabs", fasta()[1], "x <- AAStringSet(x)", "spectrumKernel(k = 3, normalized = FALSE)(x)")


def kebabs_mismatch():
    """Takes DNA, since KeBABS counts protein neighbours over 21 letters."""
    return in_r("kebabs", fasta()[1][:500], "x <- DNAStringSet(x)", "mismatchKernel(k = 8, m = 1, normalized = FALSE)(x)")


def fastsk():
    from fastsk import FastSK

    seqs = [["ACGT".index(base) + 1 for base in s] for s in fasta()[1]]
    kernel = FastSK(g=10, m=4, t=THREADS, approx=False)
    seconds, _ = timed(lambda: kernel.compute_train(seqs))
    return seconds, np.array(kernel.get_train_kernel())


def elastic(distances):
    lines = open(data).read().split("@data")[1].split()
    series = np.array([line.split(":")[0].split(",") for line in lines], float)
    distances(series[:4])  # compiles it
    return timed(lambda: distances(series))


def gak():
    from tslearn.metrics import cdist_gak

    return elastic(lambda x: cdist_gak(x, sigma=10, n_jobs=THREADS))


def dtw():
    from tslearn.metrics import cdist_dtw

    return elastic(lambda x: cdist_dtw(x, n_jobs=THREADS))


def svm():
    from concurrent.futures import ThreadPoolExecutor

    from sklearn import config_context
    from sklearn.svm import SVC

    matrix = np.load(directory + "/remote.npy")
    labels = np.array([header[1] for header in fasta()[0]])

    def fit(label):
        with config_context(assume_finite=True):
            return SVC(C=10, kernel="precomputed").fit(matrix, labels == label)

    with ThreadPoolExecutor(THREADS) as pool:
        seconds, machines = timed(lambda: list(pool.map(fit, np.unique(labels))))
    return seconds, np.array([m.decision_function(matrix[:200]) for m in machines]).T


def kpca():
    from sklearn.decomposition import KernelPCA

    matrix = np.load(directory + "/scop153.npy")
    return timed(lambda: KernelPCA(10, kernel="precomputed", eigen_solver="arpack").fit_transform(matrix))


try:
    import numpy as np

    seconds, result = globals()[function]()
except (ImportError, FileNotFoundError) as absent:
    print(absent, file=sys.stderr)
    sys.exit(ABSENT)
np.save(directory + "/peer.npy", np.ascontiguousarray(result, float))
print("\n%f" % seconds)
