import pytest
import torch
import torchvision

from skeleton_ar.data.features import feature_count
from skeleton_ar.models.bccn import temporal_steps
from skeleton_ar.models.laterals import TemporalToKeyframe
from skeleton_ar.models.manifest import BccnSpec, Manifest
from skeleton_ar.models.networks import build_action, build_selector
from skeleton_ar.models.selector import choose_keyframes

MANIFEST = Manifest(("background", "a", "b"))


def clips(batch):
    return [torch.randint(256, (batch, count, 64, 64, 3), dtype=torch.uint8) for count in (4, 16)]


@pytest.fixture
def bccn():
    """With its lateral units awake, as after training."""
    torch.manual_seed(0)
    network = build_action(MANIFEST).eval()
    for unit in (*network.ktt, *network.ttk):
        torch.nn.init.ones_(unit.norm.weight)
    return network


def test_attention_is_a_distribution_that_learns_from_the_labels():
    selector = build_selector(MANIFEST)
    logits, attention = selector(torch.randn(5, 32, feature_count(len(MANIFEST.joints))))
    torch.testing.assert_close(attention.sum(dim=1), torch.ones(5))
    logits[:, 1].sum().backward()
    assert selector.key.weight.grad.abs().sum() > 0


def test_each_chunk_gives_its_best_frame():
    attention = torch.tensor([[0.1, 0.3, 0.0, 0.05, 0.15, 0.4]])
    assert choose_keyframes(attention, 2).tolist() == [[1, 5]]


def test_the_temporal_pathway_sees_the_newest_frame():
    assert list(temporal_steps(MANIFEST.window, MANIFEST.action)) == list(range(1, 32, 2))


def test_people_in_a_batch_do_not_mix(bccn):
    keyframes, frames = clips(3)
    torch.testing.assert_close(bccn(keyframes, frames)[1:2], bccn(keyframes[1:2], frames[1:2]))


def test_each_pathway_hears_the_other(bccn):
    heard = {"keyframe": [], "temporal": []}
    for name, outputs in heard.items():
        stage = getattr(bccn, name).stages[-1]
        stage.register_forward_hook(lambda _, __, output, outputs=outputs: outputs.append(output))
    (keyframes, frames), (other_keyframes, other_frames) = clips(1), clips(1)
    for inputs in ((keyframes, frames), (keyframes, other_frames), (other_keyframes, frames)):
        bccn(*inputs)
    assert not torch.allclose(heard["keyframe"][0], heard["keyframe"][1])
    assert not torch.allclose(heard["temporal"][0], heard["temporal"][2])


def test_ttk_is_the_papers_pyramid_of_3d_convolutions():
    unit, features = TemporalToKeyframe(2, 8, ratio=4).eval(), torch.randn(16, 2, 6, 6)
    torch.nn.init.ones_(unit.norm.weight)
    levels = [
        torch.conv3d(
            features.transpose(0, 1),
            level.weight.unflatten(1, (4, 2)).transpose(1, 2),
            stride=(4, 1, 1),
            padding=(0, *level.padding),
        )
        for level in unit.pyramid
    ]
    torch.testing.assert_close(unit(features), torch.cat(levels).transpose(0, 1), atol=1e-4, rtol=0)


def test_the_keyframe_pathway_starts_as_the_resnet():
    resnet = torchvision.models.resnet18().eval()
    full = Manifest(MANIFEST.labels, action=BccnSpec(blocks=(2, 2, 2, 2)))
    pathway = build_action(full).keyframe.eval()
    pathway.load_resnet(resnet.state_dict())
    images = torch.randn(2, 3, 64, 64)
    ours = torch.nn.Sequential(pathway.stem, resnet.relu, resnet.maxpool, *pathway.stages)
    torch.testing.assert_close(ours(images), torch.nn.Sequential(*resnet.children())[:-2](images))
